"""Makes Word documents, as small as Word would accept."""

from tests.harness.archive import zipped

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def run(words, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def paragraph(*runs, style="", numbered=None):
    """Return a paragraph. `numbered` is the id of one of Word's automatic lists, and a level of it."""
    number = '<w:numPr><w:ilvl w:val="{1}"/><w:numId w:val="{0}"/></w:numPr>'.format(*numbered) if numbered else ""
    words = "".join(each if each.startswith("<") else run(each) for each in runs)
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{named}{number}</w:pPr>{words}</w:p>"


def docx(*paragraphs, lists=(), styles=""):
    """Return a document. Each of `lists` has the start, the format and the label of each level. Ids count from 1."""
    level = '<w:lvl w:ilvl="{}"><w:start w:val="{}"/><w:numFmt w:val="{}"/><w:lvlText w:val="{}"/></w:lvl>'
    numbering = "".join(
        f'<w:abstractNum w:abstractNumId="{n}">{"".join(level.format(i, *each) for i, each in enumerate(levels))}'
        f'</w:abstractNum><w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>'
        for n, levels in enumerate(lists, 1)
    )
    return zipped(
        {
            "word/document.xml": f"<w:document {NAMESPACE}><w:body>{''.join(paragraphs)}</w:body></w:document>",
            "word/numbering.xml": f"<w:numbering {NAMESPACE}>{numbering}</w:numbering>",
            "word/styles.xml": f"<w:styles {NAMESPACE}>{styles}</w:styles>",
        }
    )
