"""The frame of a page that is made to be printed."""

from yakcli.report.printing import printed_page


def test_the_title_is_text_and_the_body_is_html():
    page = printed_page("</title><b>Ours", "<h1>Ours</h1>")
    assert "<title>&lt;/title&gt;&lt;b&gt;Ours</title>" in page
    assert "<body>\n<h1>Ours</h1>\n</body>" in page


def test_the_page_may_load_and_run_nothing():
    assert "default-src 'none'; style-src 'unsafe-inline'" in printed_page("Ours", "")
