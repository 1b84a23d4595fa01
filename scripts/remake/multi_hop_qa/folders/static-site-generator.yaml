files:
  start.md: |
    # Your first Inkwren site

    ## Installing

    Good news: Inkwren is a single binary, and you don't need Node to run it. Drop it somewhere on your path and you're done. We publish builds for Linux, macOS and Windows, each weighing in at about 24 MB.

    ## Making a project

    Run `inkwren sprout mysite` to get a skeleton with one sample post. It won't touch a directory that already has files in it, so there's little you can break. You'll find these folders inside:

    - pages for your Markdown
    - frames for your templates
    - verbatim for files copied unchanged

    ## Previewing

    The preview server listens on port 4280 and refreshes your browser whenever you save. Changes to site.toml are the exception, and for those you'll have to stop it and start it again. To look at the site from your phone, start the server with the --lan flag and scan the code it prints. If you work on a network drive, pass --poll, as change notifications tend to get lost there.
  content.md: |
    # Writing content

    ## Front matter

    Each page opens with a block of YAML or TOML. The only mandatory field is title. When you leave out the date, Inkwren takes it from the file's first Git commit, or from the modification time if there's no repository (which is rarely what you wanted).

    | Field | Purpose | Default |
    |---|---|---|
    | slug | Last part of the URL | the file name |
    | frame | Template to render with | single.html |
    | rank | Position in menus | 500 |
    | formerly | Old addresses to redirect | empty list |

    ## Drafts and future posts

    Anything whose name begins with an underscore is treated as a draft. Drafts appear in the preview but are left out of production builds. Posts dated in the future are held back too, and they won't pop up by themselves on the day, because a static site only changes when something rebuilds it.

    ## Summaries and listings

    Index pages show the first 55 words of each post. To choose the cut yourself, put a line containing three plus signs where the summary should end. Listings are split after 12 entries, while the feed carries the latest 30.

    ## Pictures

    Images stored beside a post are scaled to 480, 960 and 1600 pixels wide. We never enlarge a small original. Location tags are stripped from every photo, since few people mean to publish where they live. Animated GIFs pass through untouched.
  themes.md: |
    # Themes

    ## The bundled themes

    New projects start out with Linen, a single-column theme meant for personal blogs. Linen Plus is aimed at product manuals and adds a sidebar and a version picker. The two look alike, but Linen needs Inkwren 1.6 or later while Linen Plus needs 2.2 or later. Photographers usually go for Lantern.

    | Theme | Maintainer | Licence |
    |---|---|---|
    | Linen | Odile Ferrant | MIT |
    | Linen Plus | Kasimir Holt | Apache-2.0 |
    | Lantern | Yuna Belmonte | MPL-2.0 |

    ## Changing a theme

    Please resist editing a theme in place, or your work will be lost at the next update. Instead, copy the template into your own frames folder under the same name. Your copy always wins. Colours and fonts are simpler still, and all live in tokens.css.

    Templates can include one another up to 16 levels deep. Beyond that we assume you've made a loop and stop the build.
  plugins.md: |
    # Plugins

    Plugins are little Lua scripts, run in the order you list them. They can read anything in your project but have no network access. One that spends more than ten seconds on a single page gets stopped with an error.

    ## Official plugins

    ### Ferret

    Ferret builds an index that visitors' browsers download on their first keystroke. It stays comfortable up to roughly 5,000 pages. Its settings go in ferret.toml.

    ### Babelwing

    Babelwing pairs up pages that share a file name across locale folders. Where a counterpart is missing, readers get the English version with a short notice on top. Configure it through locales.toml.

    ## Removed in version 2

    These were fun while they lasted:

    - AMP output
    - Textile markup
    - Uploading over FTP
  publishing.md: |
    # Publishing

    ## Building

    Run `inkwren press` and the finished site lands in the _out directory. That directory is emptied at the start of each build, so don't keep anything precious in it. Stylesheets get a hash in their names so that browsers never hang on to an outdated copy.

    A broken internal link fails the build. External links are checked only when you ask, with the --outbound flag, and the results are remembered for 72 hours.

    ## Before you go live

    1. Set base_url to your real domain
    2. Replace the sample favicon
    3. Delete the welcome post

    Hosting under a subfolder isn't a problem, as long as the subfolder is part of that address. For site search, add Ferret before your first deploy, and for translations add Babelwing.

    ## Slow builds

    A thousand text pages should take about four seconds. If yours take much longer, the culprit is nearly always image scaling. Keep the .wren-cache directory between CI runs and only new pictures will be processed. The cache trims itself once it passes 2 GB.

    Still stuck? Post the output of `inkwren doctor` on the forum, where a volunteer usually replies within two days. We don't offer paid support.
  recipes.md: |
    # Odds and ends

    ## Data files

    Got a list of talks, or a staff directory? Save it as CSV or JSON under the facts folder and every template can loop over it. The first row of a spreadsheet is taken as the column names. Everything is read once per build, so even a 40,000-row table won't slow you down much, although the preview may feel a bit sticky.

    ## Tags

    Each tag gets a page of its own as soon as two posts use it. Capital letters are ignored, which means Baking and baking end up together. Plurals aren't merged, sadly. We tried that once and a gentleman who wrote about both glass and glasses was very cross with us.

    ## Code samples

    Highlighting happens at build time and covers some 140 languages. Name the language after the opening fence, or you'll get plain grey text. Line numbers are switched on per block rather than for the whole site, and a range in curly brackets marks the lines you want people to notice.

    ## Moving from another blog

    The importer takes an export archive and writes one Markdown file per article, keeping the original dates. Reader comments are left behind. Set aside an evening to look through the results, especially anything with tables or embedded video, and keep the old site running for a month or so until you're sure that nothing went missing.
questions:
- {kind: direct, question: "What port does the preview server listen on?", answer: "port 4280", evidence: ["listens on port 4280"]}
- {kind: direct, question: "mandatory front matter field", answer: "title", evidence: ["only mandatory field is title"]}
- {kind: direct, question: "How deep can templates include one another?", answer: "up to 16 levels deep", evidence: ["up to 16 levels deep"]}
- {kind: direct, question: "What widths are images scaled to?", answer: "480, 960 and 1600 pixels wide", evidence: ["480, 960 and 1600 pixels"]}
- {kind: paraphrase, question: "How big is the Inkwren download?", answer: "about 24 MB", evidence: ["weighing in at about 24 MB"]}
- {kind: paraphrase, question: "what command scaffolds a fresh blog", answer: "inkwren sprout mysite", evidence: ["to get a skeleton"]}
- {kind: paraphrase, question: "How long is the automatic teaser for an article?", answer: "the first 55 words", evidence: ["the first 55 words"]}
- {kind: paraphrase, question: "How many items do RSS subscribers see?", answer: "the latest 30", evidence: ["feed carries the latest 30"]}
- {kind: paraphrase, question: "I'd like a different typeface. Which file should I open?", answer: "tokens.css", evidence: ["all live in tokens.css"]}
- {kind: paraphrase, question: "Which language do I write an extension in?", answer: "Lua", evidence: ["little Lua scripts"]}
- {kind: paraphrase, question: "where does the generated HTML end up", answer: "in the _out directory", evidence: ["the finished site lands in"]}
- {kind: paraphrase, question: "How soon can I expect an answer if I ask the community for help?", answer: "within two days", evidence: ["usually replies within two days"]}
- {kind: paraphrase, question: "What do visitors see when an article hasn't been translated yet?", answer: "the English version with a short notice on top", evidence: ["readers get the English version"]}
- {kind: chain, question: "Who maintains the theme new projects start with?", answer: "Odile Ferrant", evidence: ["New projects start out with Linen", "Odile Ferrant"]}
- {kind: chain, question: "Which file holds the settings of the site search plugin?", answer: "ferret.toml", evidence: ["For site search, add Ferret", "settings go in ferret.toml"]}
- {kind: chain, question: "What licence is the theme for photographers under?", answer: "MPL-2.0", evidence: ["Photographers usually go for Lantern", "Yuna Belmonte"]}
- {kind: table, question: "What is the default rank of a page?", answer: "500", evidence: ["Position in menus"]}
- {kind: table, question: "Which front matter field redirects old addresses?", answer: "formerly", evidence: ["Old addresses to redirect"]}
- {kind: table, question: "Kasimir Holt's theme", answer: "Linen Plus", evidence: ["Kasimir Holt"]}
- {kind: how, question: "How can I preview on my mobile?", answer: "start the server with the --lan flag and scan the code it prints", evidence: ["scan the code it prints"]}
- {kind: how, question: "Why didn't my scheduled post appear on its date?", answer: "because a static site only changes when something rebuilds it", evidence: ["only changes when something rebuilds it"]}
- {kind: how, question: "How do I override one of a theme's templates?", answer: "copy the template into your own frames folder under the same name", evidence: ["into your own frames folder"]}
- {kind: how, question: "why do my CSS file names have a hash in them", answer: "so that browsers never hang on to an outdated copy", evidence: ["hang on to an outdated copy"]}
- {kind: list, question: "What should I do before launching my site?", answer: ["Set base_url to your real domain", "Replace the sample favicon", "Delete the welcome post"], evidence: ["to your real domain", "Replace the sample favicon", "Delete the welcome post"]}
- {kind: list, question: "Which features did version 2 drop?", answer: ["AMP output", "Textile markup", "Uploading over FTP"], evidence: ["AMP output", "Textile markup", "Uploading over FTP"]}
- {kind: list, question: "What folders does a new project contain?", answer: ["pages for your Markdown", "frames for your templates", "verbatim for files copied unchanged"], evidence: ["pages for your Markdown", "frames for your templates", "verbatim for files copied unchanged"]}
- {kind: like, question: "Which Inkwren version does plain Linen require?", answer: "1.6 or later", evidence: ["Linen needs Inkwren 1.6"]}
- {kind: like, question: "Which Inkwren version does Linen Plus require?", answer: "2.2 or later", evidence: ["Linen Plus needs 2.2"]}
- {kind: yesno, question: "Will Inkwren work on a machine without Node?", answer: "yes", evidence: ["you don't need Node"]}
- {kind: yesno, question: "Is GPS data removed from my pictures?", answer: "yes", evidence: ["Location tags are stripped"]}
- {kind: yesno, question: "can I serve the site from a subdirectory", answer: "yes", evidence: ["Hosting under a subfolder"]}
- {kind: yesno, question: "Is TOML accepted for front matter?", answer: "yes", evidence: ["block of YAML or TOML"]}
- {kind: yesno, question: "Can my plugin call a web API?", answer: "no", evidence: ["have no network access"]}
- {kind: yesno, question: "My old posts are in Textile. Does version 2 handle that?", answer: "no", evidence: ["Textile markup"]}
- {kind: yesno, question: "Will a tiny image be upscaled?", answer: "no", evidence: ["never enlarge a small original"]}
- {kind: yesno, question: "Can my company buy a support contract?", answer: "no", evidence: ["We don't offer paid support"]}
- {kind: silent, question: "Does Lantern have a dark mode?", answer: ""}
- {kind: silent, question: "Does Ferret tolerate typos in searches?", answer: ""}
- {kind: silent, question: "can the preview server use https", answer: ""}
- {kind: silent, question: "Does the build generate a sitemap?", answer: ""}
- {kind: unanswerable, question: "Who maintains Babelwing?", answer: ""}
- {kind: unanswerable, question: "What JPEG quality are scaled images saved at?", answer: ""}
- {kind: unanswerable, question: "Which Inkwren version does Lantern need?", answer: ""}
- {kind: unanswerable, question: "How much memory may a plugin use?", answer: ""}
