import html

from hypothesis import given, settings
from hypothesis import strategies as st

from iikae import UsageError
from iikae.documents.html import Document

MARKUP = [
    *("<p>", "</p>", "</html>", "<BR/>", '<a href="/地図 1" title="a>b">', "<!-- 注 -->", "<!doctype html>"),
    *('<script>a = "</body><p>字"</script>', '<div translate="no"><div>字</div>字</div>', '<img translate="no">'),
]
TEXTS = ["地図", "a < b", "R&amp;D", "一\n二"]
seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


@seeded
@given(st.lists(st.tuples(st.sampled_from(MARKUP), st.sampled_from(["", " ", "\r\n"]), st.sampled_from(TEXTS))))
def test_all_text_is_replaced_and_all_markup_kept(pieces):
    document = Document("".join(map("".join, pieces)), is_html=True)
    assert [each.text for each in document.segments] == [html.unescape(text).replace("\n", " ") for *_, text in pieces]
    assert document.rebuild(["<"] * len(pieces)) == "".join(f"{markup}{space}&lt;" for markup, space, _ in pieces)


@seeded
@given(st.lists(st.sampled_from([*"<>/!-[]?='\" \n\ra字", "<a", "<script>", "<title>"])).map("".join), st.booleans())
def test_anything_is_either_refused_or_rebuilt_without_loss(source, is_html):
    try:
        document = Document(source, is_html)
    except UsageError:
        assert is_html
        return
    rebuilt = document.rebuild([source[each.start : each.end] for each in document.segments])
    assert html.unescape(rebuilt) == source
