files:
  recipes.md: |
    # Recipes

    ## Suppliers who keep renaming things

    A field can have several aliases, and the first one found in the header wins. This is also the way to deal with names that aren't legal in Python, such as those with spaces or a percent sign. If two aliases of one field turn up in the same file you get a warning, since that usually means somebody has pasted two reports side by side.

    ## Continental numbers

    Pass `decimal_mark=","` for files in which a comma separates the fraction. Thousands separators are a different setting, `group_mark`, and nothing is stripped unless you name it. Currency symbols need a small converter of your own.

    ## Checks that span two fields

    Decorate a method with `@row_check` to compare, say, a start date with an end date. These methods run in the order you define them, and only after every field has been converted. Return nothing when all is well, or a short message when it isn't.

    ## Starting from a sample

    Writing a class for a file with ninety headings is nobody's idea of fun. `python -m rowsieve sketch` examines the first 500 rows and prints a draft for you to paste. Treat it as a starting point, because a column that happens to be blank throughout the sample will come out as optional text.
  install.md: |
    # Installing rowsieve

    rowsieve reads messy tabular files and hands you typed, validated records. It requires Python 3.10 or newer. The core is pure Python, so you won't need a compiler, and it runs unchanged on PyPy. It is released under the BSD licence, which permits use in closed-source products.

    ## Optional extras

    Formats other than CSV come as extras, to keep the base install under 300 kB.

    | Extra | Adds | Depends on | Download size |
    |---|---|---|---|
    | sheets | Excel workbooks | gridleaf | 4 MB |
    | columnar | Parquet files | stonearrow | 38 MB |
    | remote | Reading from URLs | fetchling | 900 kB |
    | turbo | A faster tokenizer | sievecore | 2 MB |

    ## Notes on dependencies

    gridleaf must be at version 3.2 or later, as earlier ones misread merged cells. stonearrow publishes wheels only for 64-bit Linux and macOS. fetchling gives up on a silent server after 30 seconds. If an import fails and you can't tell why, `python -m rowsieve doctor` prints what is installed and what is missing.
  guide.md: |
    # User guide

    ## Reading a file

    Describe a row as a class with type hints and pass it to `rowsieve.read`. The result is a lazy iterator that holds 5,000 rows in memory at a time, so files larger than your RAM are no problem. The delimiter is guessed from the first 64 lines. When the guess is wrong, set `sep` yourself.

    Text is assumed to be UTF-8. Headers are matched to fields without regard to case, and columns you haven't declared are silently dropped. For a banner or other junk above the header, use `skip_top`.

    ### Missing values

    By default these become None:

    - an empty cell
    - the text N/A
    - a lone hyphen

    ### Dates

    Only ISO dates are recognised unless you supply a format. We refuse to guess because 03/04 means March in one country and April in another. A timestamp with no offset stays naive.

    ## Bad rows

    The reader raises `RowError` at the first value it cannot convert. To carry on instead, pass a list as the rejects argument and inspect it afterwards. Even then it stops after 1,000 failures, on the theory that you probably have the wrong file. Line numbers in messages start at 1 and include the header.

    ## Writing

    `dump` writes records to a path and returns the number of rows written. `dumps` touches no file and returns a single string. Output goes to a temporary name first and is renamed at the end, so a crash never leaves half a file behind.

    ## Custom types

    1. Subclass `Converter`.
    2. Implement the parse method.
    3. Register the class before opening any reader.
  faq.md: |
    # Frequently asked questions

    ## Why is my second loop empty?

    A reader is used up after one pass, just like an open file. Wrap it in `list()` if you need the records twice.

    ## Where did my leading zeros go?

    You declared the column as an integer, and integers have no leading zeros to keep. Postcodes and phone numbers should be `str`. While we're here, prices belong in `Decimal` and never in floats.

    ## Threads and processes

    Readers are not thread-safe, so give each thread its own. Schemas, on the other hand, are immutable and may be shared freely. Records can be pickled, which makes a process pool the easy way to use more cores.

    ## Speed

    On a mid-range laptop, expect about 90,000 rows a second. With the turbo extra that rises to about 400,000. Regular-expression validators are the usual culprit when it is much slower. Set `ROWSIEVE_TRACE=1` to see the time spent on each column.

    ## Compressed input

    Files ending in .gz or .xz are unpacked on the fly. Zip archives are not, since they can hold several members and we wouldn't know which you meant.

    ## Not planned

    - an asyncio interface
    - evaluating spreadsheet formulas
    - extracting tables from PDFs

    We have been asked for each of these many times. They would be fine as separate packages, and we'd happily link to them.
  changelog.md: |
    # Changelog

    ## 2.10 (14 August 2031)

    The largest permitted cell is now 8 MB, up from 128 kB, after reports from people who keep whole documents in one column. Enum fields are supported at last, thanks to Wendeline Achterberg. We also fixed a file handle leak that occurred when a loop was left early.

    `read_all` is deprecated in favour of `collect`, and will be removed in 3.0. It still works for now but emits a warning.

    ## 2.9.1 (2 May 2031)

    This repairs a regression in which negative numbers written in brackets lost their sign. Version 2.9.0 has been yanked for that reason. If you loaded accounts with it, please load them again. Kofi Marchetti spotted the problem within a day of release.

    ## 2.1 (20 January 2030)

    The turbo extra makes its first appearance. A byte order mark at the start of a file is now stripped automatically, where it used to end up in the first column's name. Support for Python 3.9 has ended.

    ## 2.0 (6 October 2029)

    This is a breaking release. Records are now frozen, so assigning to a field raises an error. To change one, call its replace method, which gives you a modified copy. The old dictionary schemas are gone, and `rowsieve-upgrade` will rewrite most of them as classes for you. The 1.x series receives security fixes until the end of 2030.
questions:
- {kind: direct, question: "Which Python version does rowsieve require?", answer: "Python 3.10 or newer", evidence: ["It requires Python 3.10 or newer"]}
- {kind: direct, question: "How many lines is the delimiter guessed from?", answer: "the first 64 lines", evidence: ["The delimiter is guessed from"]}
- {kind: direct, question: "When will read_all be removed?", answer: "in 3.0", evidence: ["will be removed in 3.0"]}
- {kind: direct, question: "rowsieve licence", answer: "the BSD licence", evidence: ["released under the BSD licence"]}
- {kind: paraphrase, question: "default encoding", answer: "UTF-8", evidence: ["Text is assumed to be UTF-8"]}
- {kind: paraphrase, question: "My export begins with a few title lines. Which option ignores them?", answer: "skip_top", evidence: ["other junk above the header"]}
- {kind: paraphrase, question: "What exception should I catch for invalid data?", answer: "RowError", evidence: ["the first value it cannot convert"]}
- {kind: paraphrase, question: "what type should I use for money", answer: "Decimal", evidence: ["While we're here, prices belong in"]}
- {kind: paraphrase, question: "How do I turn on profiling?", answer: "Set ROWSIEVE_TRACE=1", evidence: ["the time spent on each column"]}
- {kind: paraphrase, question: "What's the maximum size of a single field?", answer: "8 MB", evidence: ["The largest permitted cell"]}
- {kind: paraphrase, question: "Which tool helps migrate my dict-based definitions from version 1?", answer: "rowsieve-upgrade", evidence: ["The old dictionary schemas are gone"]}
- {kind: paraphrase, question: "What throughput will I get from the plain install?", answer: "about 90,000 rows a second", evidence: ["On a mid-range laptop"]}
- {kind: paraphrase, question: "Who found the bug that turned negative amounts positive?", answer: "Kofi Marchetti", evidence: ["Kofi Marchetti spotted the problem"]}
- {kind: chain, question: "What's the minimum version of the package behind Excel support?", answer: "version 3.2 or later", evidence: ["Excel workbooks", "gridleaf must be at version"]}
- {kind: chain, question: "Which platforms have wheels for the Parquet dependency?", answer: "64-bit Linux and macOS", evidence: ["Parquet files", "stonearrow publishes wheels only"]}
- {kind: chain, question: "What is the timeout when reading from a URL?", answer: "30 seconds", evidence: ["Reading from URLs", "gives up on a silent server"]}
- {kind: table, question: "Which extra do I install for Parquet?", answer: "columnar", evidence: ["Parquet files"]}
- {kind: table, question: "How big a download is the sheets extra?", answer: "4 MB", evidence: ["Excel workbooks"]}
- {kind: table, question: "what does turbo depend on", answer: "sievecore", evidence: ["A faster tokenizer"]}
- {kind: how, question: "Why do I get nothing when I iterate again?", answer: "A reader is used up after one pass, just like an open file", evidence: ["A reader is used up after one"]}
- {kind: how, question: "Why doesn't it detect my date format automatically?", answer: "03/04 means March in one country and April in another", evidence: ["We refuse to guess because"]}
- {kind: how, question: "How do I keep going past bad rows?", answer: "pass a list as the rejects argument and inspect it afterwards", evidence: ["To carry on instead"]}
- {kind: how, question: "How can I edit a value in a record?", answer: "call its replace method, which gives you a modified copy", evidence: ["call its replace method"]}
- {kind: list, question: "Which values are treated as null?", answer: ["an empty cell", "the text N/A", "a lone hyphen"], evidence: ["an empty cell", "the text N/A", "a lone hyphen"]}
- {kind: list, question: "How do I add my own type?", answer: ["Subclass Converter", "Implement the parse method", "Register the class before opening any reader"], evidence: ["Subclass Converter", "Implement the parse method", "Register the class before"]}
- {kind: list, question: "Which features have the maintainers ruled out?", answer: ["an asyncio interface", "evaluating spreadsheet formulas", "extracting tables from PDFs"], evidence: ["an asyncio interface", "evaluating spreadsheet formulas", "extracting tables from PDFs"]}
- {kind: like, question: "When did 2.1 come out?", answer: "20 January 2030", evidence: ["20 January 2030"]}
- {kind: like, question: "When did 2.10 come out?", answer: "14 August 2031", evidence: ["14 August 2031"]}
- {kind: yesno, question: "Can I ship this in proprietary software?", answer: "yes", evidence: ["permits use in closed-source products"]}
- {kind: yesno, question: "Will it cope with a CSV that doesn't fit in memory?", answer: "yes", evidence: ["larger than your RAM are no problem"]}
- {kind: yesno, question: "Can several threads use the same schema?", answer: "yes", evidence: ["immutable and may be shared freely"]}
- {kind: yesno, question: "does it read gzipped files", answer: "yes", evidence: ["are unpacked on the fly"]}
- {kind: yesno, question: "Is async support on the roadmap?", answer: "no", evidence: ["an asyncio interface"]}
- {kind: yesno, question: "Can several threads use the same reader?", answer: "no", evidence: ["Readers are not thread-safe"]}
- {kind: yesno, question: "Is header matching case-sensitive?", answer: "no", evidence: ["without regard to case"]}
- {kind: yesno, question: "We're stuck on Python 3.9. Will the latest release work?", answer: "no", evidence: ["Support for Python 3.9 has ended"]}
- {kind: silent, question: "Can it open password-protected Excel workbooks?", answer: ""}
- {kind: silent, question: "Is there a conda package?", answer: ""}
- {kind: silent, question: "can dump append to an existing file", answer: ""}
- {kind: silent, question: "Does the remote extra respect proxy settings?", answer: ""}
- {kind: unanswerable, question: "What is the release date of 3.0?", answer: ""}
- {kind: unanswerable, question: "What's the maximum number of columns?", answer: ""}
- {kind: unanswerable, question: "Who wrote the turbo tokenizer?", answer: ""}
- {kind: unanswerable, question: "Which line ending does dump use?", answer: ""}
