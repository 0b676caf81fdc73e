"""A module for each part of the API. A router is the owner's alone unless `web/app.py` says otherwise."""
