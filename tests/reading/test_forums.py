"""Forums, as pages and as what they store. The markup is model-written, after each program's."""

import json

import pytest

POSTS = [
    (
        "wren",
        "My sourdough never rises in winter. Is the kitchen too cold for it, or is it the flour?",
    ),
    ("otter", "Stand it on the boiler and be patient with it."),
    ("wren", "That worked, and the crust was better too."),
]
LAYOUTS = {
    "phpbb": (
        '<div id="p{n}" class="post has-profile bg{n}"><div class="inner">'
        '<dl class="postprofile"><dt><a class="username" href="/u">{name}</a></dt>'
        '<dd>Posts: 7</dd><dd>Joined: Mon Jan 01, 2018 9:00 am</dd></dl><div class="postbody">'
        '<h3>Re: Bread</h3><p class="author">by <strong><a class="username" href="/u">{name}</a>'
        '</strong> » Thu Mar 14, 2024 7:0{n} pm</p><div class="content"><blockquote><div>'
        '<cite>moth wrote:</cite>Theirs</div></blockquote>{text}</div><div id="sig{n}" '
        'class="signature">Bakes on Sundays</div></div></div></div>'
    ),
    "xenforo": (
        '<article class="message message--post" data-author="{name}"><div class="message-cell">'
        '<h4 class="message-name"><a class="username">{name}</a></h4></div>'
        '<div class="message-main"><time datetime="2024-03-14T19:0{n}:00">Mar 14</time>'
        '<div class="message-content"><article class="message-body"><div class="bbWrapper">'
        '<blockquote class="bbCodeBlock--quote">Theirs</blockquote>{text}</div></article>'
        '<aside class="message-signature"><div class="bbWrapper">Bakes on Sundays</div>'
        "</aside></div></div></article>"
    ),
    "discourse": (
        '<div id="post_{n}" class="topic-body crawler-post"><div class="crawler-post-meta">'
        '<span class="creator" itemprop="author"><a href="/u"><span itemprop="name">{name}</span>'
        '</a></span><time datetime="2024-03-14T19:0{n}:00">March 14</time></div>'
        '<div class="post" itemprop="text"><aside class="quote"><blockquote>Theirs</blockquote>'
        "</aside><p>{text}</p></div></div>"
    ),
    "vbulletin": (
        '<table id="post{n}" class="tborder"><tr><td class="thead">14.03.2024, 19:0{n}</td></tr>'
        '<tr><td class="alt2"><a class="bigusername" href="/u">{name}</a><div>Beiträge: 7</div>'
        '</td><td class="alt1"><div id="post_message_{n}"><div '
        'class="bbcode_quote">Theirs</div>{text}</div></td></tr></table>'
    ),
    "smf": (
        '<div class="windowbg"><div class="poster"><h4><a href="/u">{name}</a></h4><ul>'
        '<li>Newbie</li></ul></div><div class="postarea"><div class="keyinfo">March 14, 2024, '
        '07:0{n}:00 PM</div><div class="post"><div class="inner" id="msg_{n}">{text}</div></div>'
        "</div></div>"
    ),
    "unnamed": (
        '<div class="box"><b class="user">{name}</b> <span class="date">2024-03-14 19:0{n}</span>'
        "<p>{text}</p></div>"
    ),
}


def thread(layout, posts=POSTS, above=""):
    body = "".join(
        layout.format(n=n, name=name, text=text) for n, (name, text) in enumerate(posts, 1)
    )
    menu = '<nav><a href="/">Index</a> <a class="username" href="/me">moth</a></nav>'
    return (
        f'<html><title>Bread</title>{menu}<div id="content"><h1>Bread</h1>{above}{body}</div>'
        "</html>"
    )


@pytest.mark.parametrize("program", LAYOUTS)
def test_a_thread_gives_a_document_a_post(documents_of, program):
    documents = documents_of("a.html", thread(LAYOUTS[program]))
    assert [(each.metadata["author"], each.text) for each in documents] == POSTS
    assert str(documents[1].metadata["date"]) == "2024-03-14 19:02:00"
    later = documents_of(
        "b.html", thread(LAYOUTS[program], [*POSTS, ("moth", "Mine did too, at last.")])
    )
    assert [each.id for each in later[:3]] == [each.id for each in documents]


def test_an_article_with_comments_stays_the_article(document_of):
    comment = (
        '<li class="comment"><cite class="comment-author">{name}</cite><div '
        'class="comment-body">{text}</div></li>'
    )
    article = "We baked all through the winter, and not one of the loaves was worth eating."
    page = thread(comment, above=f"<article><p>{article}</p></article>")
    assert document_of("a.html", page).text.endswith(article)


@pytest.mark.parametrize(
    "cell",
    [
        '<r><QUOTE author="wren"><s>[quote="wren"]</s>Theirs<QUOTE><s>[quote]</s>x<e>[/quote]</e>'
        '</QUOTE><e>[/quote]</e></QUOTE>\nFish &amp; <URL url="https://a">'
        '<s>[url=https://a]</s>chips<e>[/url]</e></URL> <E>:)</E><ATTACHMENT filename="a.png">'
        "<s>[attachment=0]</s>a.png<e>[/attachment]</e></ATTACHMENT></r>",
        "<r><QUOTE><i>&gt; </i><p>Theirs</p></QUOTE>\n\n<p>Fish &amp; <STRONG>"
        "<s>**</s>chips<e>**</e></STRONG> :)</p></r>",
        "<t>Fish &amp; chips :)</t>",
        "[quote=&quot;wren&quot;:1k2x9abc]Theirs[/quote:1k2x9abc]\nFish &amp; "
        "[b:1k2x9abc]chips[/b:1k2x9abc] "
        '<!-- s:) --><img src="{SMILIES_PATH}/smile.gif" alt=":)" /><!-- s:) -->',
        '[QUOTE="wren [mod], post: 11, member: 4"]Theirs[/QUOTE]\nFish & [COLOR=rgb(1, 2, '
        '3)]chips[/COLOR] :)[ATTACH type="full"]77[/ATTACH][MEDIA=youtube]abc[/MEDIA]',
        "[QUOTE=wren;11]Theirs[/QUOTE][LIST][*]Fish & chips :)[/LIST]",
        "[quote author=wren link=topic=1.msg11#msg11 date=1710442860]<br />Theirs<br "
        "/>[/quote]<br />Fish &amp; chips :)",
        '<aside class="quote no-group" data-username="wren"><div class="title">wren:</div>'
        "<blockquote><p>Theirs"
        "</p></blockquote></aside><p>Fish &amp; chips :)</p>",
        "<!--QuoteBegin--><div class='quotetop'>QUOTE(wren)</div><div class='quotemain'>"
        "<!--QuoteEBegin-->Theirs<!--QuoteEnd--></div><!--QuoteEEnd-->Fish &amp; chips :)",
        '<woltlab-quote data-author="wren"><p>Theirs</p></woltlab-quote><p>Fish &amp; chips :)</p>',
    ],
)
def test_what_a_forum_stores_gives_the_posts_own_words(document_of, cell):
    assert document_of("a.json", json.dumps([{"post_text": cell}])).text == "Fish & chips :)"
