import pytest
from hypothesis import given
from hypothesis import strategies as st

from modiste.errors import InputError
from modiste.language.cleaning import clean
from modiste.language.lemmas import lemma_among, stop_words
from modiste.language.vocabulary import read_vocabulary, shipped
from modiste.vision.colour_names import shade_names

TABLE_1 = {
    "colour": "colors color coloring colored",
    "pattern": "pattern patterns patterning patterned",
    "brown": "browns brown",
    "light": "light lighter lighting lightest",
    "soft": "softer soft",
    "design": "designs design designed designing",
    "dark": "darker dark",
    "touch": "touch touching touched touches",
    "weave": "weave weaving woven weaves",
    "line": "lines lined line lining",
    "texture": "texture textured textures",
    "stitch": "stitching stitched stitch stitches",
    "thin": "thinner thin",
    "camouflage": "camouflage camouflaged camouflaging",
    "shape": "shapes shaping shape shaped",
}


def lemmas(*texts):
    return [token.lemma for token in clean(texts, shipped())[0]]


@pytest.mark.parametrize(("lemma", "types"), TABLE_1.items())
def test_table_1_of_the_supplement(lemma, types):
    assert lemmas(types) == [lemma] * len(types.split())


def test_the_trades_words_survive():
    words = ["paisley", "boucle", "taupe", "camo", "thin", "line", "thick", "not", "felt", "worn", "ikat", "ecru"]
    assert lemmas(" ".join(words), *["aisle double tape came"] * 50) == words


def test_stop_words_go_and_spellings_join():
    assert lemmas("This BEAUTIFUL fabric's image isn't of Gray Bouclé materials.") == ["not", "grey", "boucle"]


def test_slips_are_corrected_and_coinages_are_not():
    assert lemmas("corderoy herringbon yelow unpatterned gridlike flowy") == [
        *("corduroy", "herringbone", "yellow", "unpatterned", "gridlike", "flowy")
    ]


def test_a_slip_outside_the_vocabulary_needs_the_corpus_to_vouch():
    assert lemmas("pumpkim") == ["pumpkim"]
    assert lemmas("pumpkim", *["pumpkin"] * 5) == ["pumpkin"]


@pytest.mark.parametrize(
    ("word", "lemma"),
    [("stripes", "stripe"), ("strips", "strip"), ("dotted", "dot"), ("shinier", "shiny"), ("matter", None)],
)
def test_a_query_finds_lemmas_without_a_dictionary(word, lemma):
    assert lemma_among(word, shipped()) == lemma


@given(st.text(max_size=60))
def test_any_text_cleans_to_words_in_order(text):
    (tokens,) = clean([text], shipped())
    assert [token.place for token in tokens] == sorted({token.place for token in tokens})
    assert all(token.lemma for token in tokens)


def test_the_shipped_vocabulary_is_whole():
    vocabulary = shipped()
    eleven = "colour,lightness,metallic,pattern,fabric type,sewing,touch,weight,use,weathering,military"
    assert set(vocabulary.attributes.values()) == set(eleven.split(","))
    assert {shade for term in vocabulary.terms for shade in term.shades} == set(shade_names())
    assert {other for term in vocabulary.terms for other in term.unlike} <= {term.lemma for term in vocabulary.terms}
    assert stop_words().isdisjoint(vocabulary.attributes)


def test_a_users_vocabulary_is_laid_over_it(tmp_path):
    (path := tmp_path / "words.toml").write_text('[Fabric_Type]\nwords = "Kente Paisley"\n[pattern.terms]\nkasuri = {}')
    vocabulary = read_vocabulary(path)
    assert [vocabulary.attributes[w] for w in ("kente", "paisley", "red")] == ["fabric type", "fabric type", "colour"]
    assert "kasuri" in vocabulary.meanings
    assert "paisley" not in vocabulary.meanings


@pytest.mark.parametrize("text", ["[pattern", "pattern = 3", "[pattern]\nword = 'a'", "[a.terms]\nb = {looks = 3}"])
def test_a_bad_vocabulary_names_its_file(tmp_path, text):
    (path := tmp_path / "words.toml").write_text(text)
    with pytest.raises(InputError, match=r"words\.toml is not a vocabulary"):
        read_vocabulary(path)
