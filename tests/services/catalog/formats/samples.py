"""One small source of each format, in as many of its spellings as fit."""

from l10n_catalog.formats import Format, merge, read_source, read_translation
from l10n_language.locales import parse_locale

FORMATS = {
    "json": Format("json"),
    "arb": Format("json", dialect="arb"),
    "chrome": Format("json", dialect="chrome"),
    "formatjs": Format("json", dialect="formatjs"),
    "rails": Format("yaml", "rails", root_locale="en"),
    "flat": Format("yaml", "flat"),
    "properties": Format("properties"),
    "android": Format("android"),
    "strings": Format("ios-strings"),
    "stringsdict": Format("ios-stringsdict"),
    "po": Format("po"),
}

SAMPLES = {
    "json": r"""{
  "title": "Caf\u00e9",
  "menu": {"open": "Open", "size": 3, "days": ["Mon", "Tue"], "none": {}},
  "egg_one": "an egg",
  "a.b": "dotted",
  "egg_other": "{{count}} eggs"
}
""",
    "arb": """{
  "@@locale": "en",
  "hello": "Hello {name}",
  "@hello": {"description": "A greeting", "placeholders": {"name": {"type": "String"}}},
  "bye": "Bye"
}
""",
    "chrome": """{
  "hello": {"message": "Hello $NAME$", "description": "A greeting", "placeholders": {"name": {"content": "$1"}}},
  "bye": {
    "message": "Bye"
  }
}
""",
    "formatjs": '{\n  "x": {"defaultMessage": "Park", "description": "verb"},\n  "y": {"defaultMessage": "Go"}\n}\n',
    "rails": """# Our strings
en:
  # On the front page
  plain: Hello there # stays
  single: 'It''s'
  double: "Two
    lines"
  tagged: ! '%{count} of them'
  literal: |
    One
    Two

  folded: >- # also stays
    One
    two
  defaults: &defaults
    ok: OK
  dialog:
    <<: *defaults
    cancel: Cancel
  precision: 2
  order:
  - :year
  - :month
  days: [Mon, 'Tue', ~]
  pair: {a: A, b: "B"}
  eggs:
    one: an egg
    other: "%{count} eggs"
""",
    "flat": """confirm: Yes
steps:
  - title: First
    body: |-
      Text
  - Second
group:
    eggs: {one: an egg, other: eggs}
    last: End
""",
    "properties": r"""# A greeting
hello = Hello {0}
! Another comment
with\ space\:key: Caf\u00e9
long  First \
      second
bare
last=End
""",
    "android": r"""<?xml version="1.0" encoding="utf-8"?>
<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <!-- A greeting -->
    <string name="hello">Hello <xliff:g id="name" example="Ann">%s</xliff:g></string>
    <string name="plain">Plain</string>
    <string name="styled">A <b>bold</b> word</string>
    <string name="html"><![CDATA[A <b>bold</b> word]]></string>
    <string name="quoted">"It's  here"</string>
    <string name="blank"/>
    <string name="brand" translatable="false">Zorp</string>
    <string name="same">@string/plain</string>
    <string-array name="days">
        <item>Mon</item>
        <item>@string/plain</item>
        <item>Wed</item>
    </string-array>
    <plurals name="eggs">
        <item quantity="one">an egg</item>
        <item quantity="other">%d eggs</item>
    </plurals>
</resources>
""",
    "strings": r"""/* A greeting */
"hello" = "Hello %@"; // stays
bare = "Two\nlines \U00e9";

// Its own text
"Cancel";
"last"="End";
""",
    "stringsdict": """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
\t<key>eggs</key>
\t<dict>
\t\t<key>NSStringLocalizedFormatKey</key>
\t\t<string>Ham &amp; %#@n@</string>
\t\t<key>n</key>
\t\t<dict>
\t\t\t<key>NSStringFormatSpecTypeKey</key>
\t\t\t<string>NSStringPluralRuleType</string>
\t\t\t<key>NSStringFormatValueTypeKey</key>
\t\t\t<string>d</string>
\t\t\t<key>one</key>
\t\t\t<string>an egg</string>
\t\t\t<key>other</key>
\t\t\t<string>%d eggs</string>
\t\t</dict>
\t</dict>
</dict>
</plist>
""",
    "po": r"""#, fuzzy
msgid ""
msgstr ""
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#. A greeting
#: app.py:1
#, python-format
msgid "Hello %s"
msgstr ""

msgctxt "verb"
msgid "Park"
msgstr ""

msgid ""
"Two\n"
"lines"
msgstr ""

msgid "an egg"
msgid_plural "%d eggs"
msgstr[0] ""
msgstr[1] ""

#~ msgid "Old"
#~ msgstr ""
""",
}

# A translated file with nothing in it yet.
EMPTY = dict.fromkeys(FORMATS, "") | dict.fromkeys(("json", "arb", "chrome", "formatjs"), "{}")
EMPTY |= {"android": "<resources/>", "stringsdict": "<plist><dict/></plist>"}


def source(name, text=None):
    content = SAMPLES[name] if text is None else text
    return read_source(content if isinstance(content, bytes) else content.encode(), FORMATS[name])


def values(name, text=None):
    return {unit.path: unit.value for unit in source(name, text).units}


def export(name, text, translations, locale="de", **options):
    return source(name, text).render(translations, parse_locale(locale), **{"omit": False} | options).decode()


def read(name, text, translated, locale="de"):
    content = translated if isinstance(translated, bytes) else translated.encode()
    return read_translation(source(name, text), content, parse_locale(locale))


def merged(name, text, translated, translations, locale="de", fuzzy=()):
    return merge(read(name, text, translated, locale), translations, fuzzy).content.decode()
