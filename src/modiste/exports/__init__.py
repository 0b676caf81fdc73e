"""Giving results back: tables, a lookbook for the public, and a file for Shopify."""
