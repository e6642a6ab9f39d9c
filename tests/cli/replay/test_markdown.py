"""A reply as HTML."""

from bot.cli.replay.markdown import reply_html


def test_a_rules_own_markup_is_limited_to_the_replys_frame():
    html = reply_html(
        "<details>\n<summary>More</summary>\n\n![a](y.png) <img src=y> <sub id=x>[b](javascript:1)\n\n</details>"
    )
    assert "<details>\n<summary>More</summary>" in html
    assert not any(live in html for live in ("<img", "<sub ", 'href="javascript'))
