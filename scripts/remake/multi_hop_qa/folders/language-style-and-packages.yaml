files:
  style.md: |
    # The Sorrel style guide

    Code is read in a hurry, usually by somebody who is annoyed. These rules exist for that person. They bind the standard library and are merely advice to everyone else.

    ## Layout

    Indent with three spaces. Tabs are rejected by the compiler, so that argument is over. Code lines stop at 96 columns and comments at 72, although a long URL may overrun. Put a trailing comma after the last item of a multi-line list, because adding an item then changes only one line of the diff.

    ## Names

    | Thing | Convention | Example |
    |---|---|---|
    | Types | UpperCamel | TokenStream |
    | Functions | lower_snake | read_header |
    | Constants | capitals with underscores | MAX_DEPTH |
    | Modules | one singular noun | socket |

    A function that returns a boolean ends in a question mark. One that mutates its argument ends in an exclamation mark. Single-letter variables are not frowned upon in loops shorter than five lines.

    ## Imports

    Group imports in this order, with a blank line between groups:

    1. standard library modules
    2. third-party parcels
    3. files from your own project

    ## Never do these

    - Use wildcard imports
    - Shadow a built-in name
    - Commit commented-out code
  errors-and-docs.md: |
    # Errors and documentation

    ## Failing well

    Return an Outcome for anything the caller could reasonably recover from. Reserve halt for broken invariants. Error messages start in lower case, since they are often wrapped inside other messages. A function that takes more than four parameters should accept a record instead, and should validate it once, at the top.

    ## Doc comments

    Every exported item needs a doc comment whose first sentence stands alone. Private helpers can go without. Examples inside doc comments are compiled and run with the test suite, so keep them quick. Write in American spelling, whatever your own habits.

    ## Enforcement

    Whitespace is fixed for you by Comb, and suspicious logic is reported by Nettle. To silence a single warning, write an allow attribute above the line and give a reason. An attribute with no reason is itself a warning.
  hamper.md: |
    # Hamper, the package manager

    ## Dependencies

    A Sorrel package is called a parcel and is described by Hamper.toml. Use `hamper pack-in` to add a dependency and `hamper freshen` to move everything to the newest permitted versions. A bare version such as 1.4 accepts any later release with the same major number. Two major versions of one parcel can coexist in a build, though their types will not mix.

    Applications should commit the lock file. Libraries should commit it too (we used to say otherwise, and were wrong).

    ## Working without a connection

    Downloads are stored in ~/.hamper/larder and shared between all your projects. Entries unused for 90 days are swept away. To build on an isolated machine, run hamper stockpile beforehand and copy the resulting folder across with your source.

    ## Build scripts

    A dependency's build script does not run until you have listed that parcel as trusted. Scripts are killed after six minutes.

    ## Release notes

    Hamper 2.1 introduced workspaces with a shared lock file. Hamper 2.10 introduced signature checks on every download. Mind the difference when pinning a version in CI, as YAML will happily read both as the same number.
  registry.md: |
    # Publishing to the Pantry

    The Pantry is the public registry, operated by the Infrastructure team. Accounts are free, and two-factor authentication is compulsory for anyone who uploads.

    ## Requirements

    An upload is refused unless the manifest has:

    - a licence identifier
    - a one-line description
    - the oldest supported compiler version

    The archive may be no larger than 12 MB after compression. Names run from 3 to 40 characters and are handed out first come, first served. Parcels that depend on a Git URL cannot be published. Upload tokens expire after 180 days.

    ## Mistakes

    You can delete a version outright within 48 hours of uploading it. After that you can only shelve it, which hides it from new projects while existing lock files carry on working. A version number can never be reused, even after deletion. If you have shipped a password, change it at once, for mirrors copy new uploads within minutes.

    ## Abandoned parcels

    Anyone may apply to adopt a parcel that has had no release for two years. The moderators write to the owner three times over six weeks before handing it over. Disputed cases go to Henrike Saavedra.
  teams.md: |
    # Who looks after what

    All of these people are volunteers. Chase them politely, and not before a week has passed.

    | Project | Lead | Release rhythm |
    |---|---|---|
    | Comb | Anselm Quaye | every eight weeks |
    | Nettle | Dorit Lindqvist | every fortnight |
    | Hamper | Farid Monteith | quarterly |

    ## Infrastructure

    The Infrastructure team can be reached at ops@sorrel.example. Its planned maintenance happens on the first Sunday of the month, when uploads pause for about an hour.

    ## Changing the style guide

    Open a discussion with real code that the present rule makes worse. Taste alone persuades nobody. Accepted changes take effect with the next language edition, so that nobody's project is reformatted by surprise.
  testing.md: |
    # Testing conventions

    ## Where tests live

    Unit tests sit at the bottom of the file they exercise. Anything that needs a real database or a second process goes in the trials directory, where it can see only the public interface. Fixtures over 200 KB should be generated rather than checked in. Nobody has ever enjoyed cloning a repository full of sample videos.

    ## Writing them

    Name a test for the behaviour it expects, not for the function it calls. A reader looking at a red build should learn what broke without opening the file. One assertion per test is a fine ambition and a silly rule, so use as many as the behaviour takes. Prefer a small hand-written fake to a mocking framework.

    Tests run in parallel and in shuffled order. The seed is printed at the end of each run, and passing it back repeats that order exactly. If a test passes only when its neighbour goes first, both are wrong. Sleeping to wait for another thread is the usual cause of flakiness, and the virtual clock exists to spare you from it.

    ## Benchmarks

    Benchmarks are skipped in an ordinary run. When requested, each warms up for two seconds and is then sampled a hundred times. Treat a difference of under 3% as noise, particularly on a laptop running from its battery. A pull request that claims to make something faster should quote the figures from before and after, measured on the same machine on the same day.
questions:
- {kind: direct, question: "How many spaces do I indent with?", answer: "three spaces", evidence: ["Indent with three spaces"]}
- {kind: direct, question: "When do upload tokens expire?", answer: "after 180 days", evidence: ["tokens expire after 180 days"]}
- {kind: direct, question: "hamper add dependency command", answer: "hamper pack-in", evidence: ["to add a dependency"]}
- {kind: direct, question: "Who do disputed adoption cases go to?", answer: "Henrike Saavedra", evidence: ["Disputed cases go to Henrike Saavedra"]}
- {kind: paraphrase, question: "What's the maximum width of Sorrel source?", answer: "96 columns", evidence: ["stop at 96 columns"]}
- {kind: paraphrase, question: "what suffix goes on a true/false predicate", answer: "a question mark", evidence: ["ends in a question mark"]}
- {kind: paraphrase, question: "My method has seven arguments. What's the recommended alternative?", answer: "accept a record", evidence: ["should accept a record instead"]}
- {kind: paraphrase, question: "Which command upgrades all my libraries?", answer: "hamper freshen", evidence: ["to the newest permitted versions"]}
- {kind: paraphrase, question: "Where is the package cache on disk?", answer: "~/.hamper/larder", evidence: ["Downloads are stored in"]}
- {kind: paraphrase, question: "How big can my package be?", answer: "no larger than 12 MB after compression", evidence: ["no larger than 12 MB"]}
- {kind: paraphrase, question: "I pushed a bad release. How long have I got to remove it completely?", answer: "within 48 hours of uploading it", evidence: ["outright within 48 hours"]}
- {kind: paraphrase, question: "How long must a library be dormant before I can take it over?", answer: "two years", evidence: ["no release for two years"]}
- {kind: paraphrase, question: "which variety of English should API descriptions use", answer: "American spelling", evidence: ["Write in American spelling"]}
- {kind: chain, question: "Who leads the tool that fixes whitespace?", answer: "Anselm Quaye", evidence: ["fixed for you by Comb", "Anselm Quaye"]}
- {kind: chain, question: "How often is the tool that reports suspicious logic released?", answer: "every fortnight", evidence: ["suspicious logic is reported by Nettle", "Dorit Lindqvist"]}
- {kind: chain, question: "What's the email address of the people who run the Pantry?", answer: "ops@sorrel.example", evidence: ["operated by the Infrastructure team", "team can be reached at"]}
- {kind: table, question: "naming convention for constants", answer: "capitals with underscores", evidence: ["capitals with underscores"]}
- {kind: table, question: "What is UpperCamel used for?", answer: "Types", evidence: ["UpperCamel"]}
- {kind: table, question: "Which project does Farid Monteith lead?", answer: "Hamper", evidence: ["Farid Monteith"]}
- {kind: how, question: "What's the reason for trailing commas?", answer: "because adding an item then changes only one line of the diff", evidence: ["only one line of the diff"]}
- {kind: how, question: "How do I suppress one lint?", answer: "write an allow attribute above the line and give a reason", evidence: ["write an allow attribute"]}
- {kind: how, question: "How can I compile on an air-gapped computer?", answer: "run hamper stockpile beforehand and copy the resulting folder across with your source", evidence: ["run hamper stockpile beforehand"]}
- {kind: how, question: "Why shouldn't I capitalise error messages?", answer: "since they are often wrapped inside other messages", evidence: ["wrapped inside other messages"]}
- {kind: list, question: "What order do imports go in?", answer: ["standard library modules", "third-party parcels", "files from your own project"], evidence: ["standard library modules", "third-party parcels", "files from your own project"]}
- {kind: list, question: "What must my manifest contain before I publish?", answer: ["a licence identifier", "a one-line description", "the oldest supported compiler version"], evidence: ["a licence identifier", "a one-line description", "oldest supported compiler version"]}
- {kind: list, question: "Which practices does the style guide ban?", answer: ["Use wildcard imports", "Shadow a built-in name", "Commit commented-out code"], evidence: ["Use wildcard imports", "Shadow a built-in name", "Commit commented-out code"]}
- {kind: like, question: "What was new in Hamper 2.1?", answer: "workspaces with a shared lock file", evidence: ["Hamper 2.1 introduced workspaces"]}
- {kind: like, question: "What was new in Hamper 2.10?", answer: "signature checks on every download", evidence: ["Hamper 2.10 introduced signature checks"]}
- {kind: yesno, question: "Is it OK to call the counter i in a three-line loop?", answer: "yes", evidence: ["Single-letter variables are not frowned upon"]}
- {kind: yesno, question: "I'm writing a library. Should the lock file be checked in?", answer: "yes", evidence: ["Libraries should commit it too"]}
- {kind: yesno, question: "do I need 2FA to publish", answer: "yes", evidence: ["two-factor authentication is compulsory"]}
- {kind: yesno, question: "Do samples in doc comments get tested?", answer: "yes", evidence: ["run with the test suite"]}
- {kind: yesno, question: "Are wildcard imports acceptable style?", answer: "no", evidence: ["Use wildcard imports"]}
- {kind: yesno, question: "Can I upload 1.0.3 again after removing it?", answer: "no", evidence: ["can never be reused"]}
- {kind: yesno, question: "Will tab-indented code compile?", answer: "no", evidence: ["Tabs are rejected by the compiler"]}
- {kind: yesno, question: "Does a Pantry account cost anything?", answer: "no", evidence: ["Accounts are free"]}
- {kind: silent, question: "Can a parcel have several owners?", answer: ""}
- {kind: silent, question: "does hamper work through a proxy", answer: ""}
- {kind: silent, question: "Can I write custom rules for Nettle?", answer: ""}
- {kind: silent, question: "Are hyphens allowed in parcel names?", answer: ""}
- {kind: unanswerable, question: "When is the next language edition due?", answer: ""}
- {kind: unanswerable, question: "Who leads the Infrastructure team?", answer: ""}
- {kind: unanswerable, question: "How many versions can I upload per day?", answer: ""}
- {kind: unanswerable, question: "Which Hamper release added build scripts?", answer: ""}
