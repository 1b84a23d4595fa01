files:
  TRIAGE.md: |
    # Looking after the issue tracker

    Around forty new issues arrive in a typical week, and sorting them is one of the most useful things you can do for us. Ask in the chat and you'll be given labelling rights, usually the same day. Be kind, as for many reporters this is their first contact with the project.

    ## Bugs

    Try to reproduce the problem in the online playground before anything else. If you can't, ask for the browser, the graphics card and a minimal style file, then apply `needs-info`. Such issues close by themselves after 28 days of silence, though a single comment reopens them. When two reports describe the same fault, keep the one with the better example, even if it is the newer.

    ## Feature requests

    These start life on the forum and come to the tracker once an area lead has agreed in principle. Thumbs-up reactions are read, but they aren't votes. A request that could live happily in a plugin will generally be pointed that way, because everything in the core is downloaded by every visitor to every map.

    ## Priorities

    Reserve `urgent` for crashes and blank maps in a published version. Visual glitches are `normal`, unless they make labels unreadable. Please leave milestones alone, as the area leads set those together at the start of each cycle.
  CONTRIBUTING.md: |
    # Contributing to Lanternmap

    Thanks for stopping by! If you're new, look for issues labelled `gentle-start`, which we keep small on purpose. Leave a comment to claim one. If we hear nothing for three weeks we'll free it up for somebody else, with no hard feelings.

    ## Setting up

    You'll need Node 22 and about 3 GB of disk for the sample tiles. `make bootstrap` fetches everything, and `make tidy` fixes indentation and import order for you. The full test suite takes around 25 minutes, so most of us run only the package we touched.

    ## Pull requests

    Every pull request needs:

    - a test that fails without the change
    - a news fragment in the changes folder
    - a sign-off line on each commit

    Try to stay under 400 changed lines. There's no contributor licence agreement to sign, and you keep the copyright in your work. Unfinished work is welcome too, just mark it as a draft. Please don't force-push once review has begun, because reviewers lose track of what they have already read.

    Someone should respond within four working days. If nobody does, post the link in the review-requests channel and mention the area lead. We squash everything on merge.

    ### Things we won't merge

    - whitespace-only changes
    - new dependencies under the GPL
    - analytics or tracking code
  GOVERNANCE.md: |
    # Governance

    ## Committers

    A contributor becomes eligible after six months of sustained activity. Code is not the only route, and documentation or triage counts equally. Any existing committer may nominate, and the nomination passes if no objection is raised in a week. Those who have been inactive for a full year move to emeritus status. To return, they need only write to the steering committee and turn on two-factor authentication again.

    ## The steering committee

    The committee has seven seats, each held for two years. Elections take place every November by ranked ballot. No more than two members may share an employer, so that no single company can steer the project for its own ends. Members are unpaid.

    It meets on the first Thursday of the month, and a quorum is five. Most matters are settled by simple majority, with the chair breaking ties. Amending this document takes a two-thirds majority of all committers.

    ## Areas

    | Area | Lead | Approvals needed | Channel |
    |---|---|---|---|
    | Rendering engine | Maren Oyelaran | 2 | #gfx |
    | Tile formats | Dmitri Fairlie | 3 | #tiles-dev |
    | Documentation | Suki Brandvold | 1 | #words |
    | Build tooling | Anselm Oyelaran | 1 | #plumbing |

    ## Money

    Donations are held by the Open Meridian Trust, which keeps 8% for administration. The treasurer may approve spending of up to 500 dollars alone. Speakers can apply for a travel grant of up to 900 dollars a year.
  RELEASING.md: |
    # Making a release

    We ship a minor version every ten weeks. The branch is cut 14 days beforehand, and from then on it takes only regression fixes and translations. Each release candidate has to sit for at least 72 hours. We never publish on a Friday, since few volunteers are around at the weekend to deal with the fallout.

    ## On the day

    1. Assemble the changelog with `make news`.
    2. Push a signed tag.
    3. Upload the packages from a clean checkout.
    4. Post to the announce list.

    The release manager does all four, though anyone may help with the notes. A published version number is never reused. If a build turns out to be broken, mark it as deprecated in the registry and issue a patch release.

    ## Supported lines

    Version 3.1 is the long-term line and is supported until June 2033. Version 3.10 is the current line and is supported until March 2032. Yes, the older one outlives the newer. To get a fix into either, add the backport label and a bot will open the pull request.

    A public function has to warn for two minor releases before it can be removed. Anything under the experimental namespace may vanish without notice.
  SECURITY.md: |
    # Security and conduct

    ## Vulnerabilities

    Please do not open a public issue. Write to the security officer, who will acknowledge you within 48 hours. We ask you to keep the details private for up to 90 days while a fix is prepared. Distributions are warned five days before the advisory goes out. We can't offer cash bounties, but we will gladly credit you by name.

    ## Conduct

    Harassment and other unacceptable behaviour can be reported to conduct@lanternmap.example. You don't have to give your name. A panel of three reads each report, and anyone involved in the matter steps aside. A first offence usually brings a private warning, and a second a 30-day suspension. Decisions can be appealed to the steering committee within 21 days.
  PEOPLE.md: |
    # Who does what this year

    ## Officers

    Our chair is Dmitri Fairlie. The treasurer is Colette Ngata. The security officer is Ravi Ostrander, and Suki Brandvold has volunteered as release manager until the summer.

    ## Getting in touch

    Colette reads funds@lanternmap.example about once a week, so send receipts there and be patient. Ravi's PGP key ID is 7C41 9AE2. Suki lives in Wellington, which explains why her messages seem to arrive from tomorrow.

    Dmitri hosts an open video call on the last Monday of each month. There is no agenda, and newcomers are especially welcome. For everyday questions, the forum will get you a faster answer than writing to any of us directly.
questions:
- {kind: direct, question: "How many seats does the steering committee have?", answer: "seven seats", evidence: ["The committee has seven seats"]}
- {kind: direct, question: "How long does the full test suite take?", answer: "around 25 minutes", evidence: ["The full test suite takes"]}
- {kind: direct, question: "When do elections take place?", answer: "every November", evidence: ["Elections take place every November"]}
- {kind: direct, question: "who holds the donations", answer: "the Open Meridian Trust", evidence: ["Donations are held by"]}
- {kind: paraphrase, question: "Which tag marks beginner-friendly tasks?", answer: "gentle-start", evidence: ["look for issues labelled"]}
- {kind: paraphrase, question: "auto-format command", answer: "make tidy", evidence: ["fixes indentation and import order"]}
- {kind: paraphrase, question: "How big can my PR be?", answer: "under 400 changed lines", evidence: ["Try to stay under 400"]}
- {kind: paraphrase, question: "What's the release cadence?", answer: "every ten weeks", evidence: ["We ship a minor version"]}
- {kind: paraphrase, question: "I'm giving a conference talk on the project. How much can I get towards flights?", answer: "up to 900 dollars a year", evidence: ["Speakers can apply for a travel grant"]}
- {kind: paraphrase, question: "What vote is needed to change the governance rules?", answer: "a two-thirds majority of all committers", evidence: ["Amending this document takes"]}
- {kind: paraphrase, question: "how long is the disclosure embargo", answer: "up to 90 days", evidence: ["keep the details private"]}
- {kind: paraphrase, question: "Someone is bullying me in the chat. Where do I complain?", answer: "conduct@lanternmap.example", evidence: ["Harassment and other unacceptable behaviour"]}
- {kind: paraphrase, question: "How soon could I qualify for write access?", answer: "after six months of sustained activity", evidence: ["A contributor becomes eligible"]}
- {kind: chain, question: "What's the name of the person who breaks a tied committee vote?", answer: "Dmitri Fairlie", evidence: ["with the chair breaking ties", "Our chair is Dmitri Fairlie"]}
- {kind: chain, question: "What is the security officer's PGP key?", answer: "7C41 9AE2", evidence: ["The security officer is Ravi Ostrander", "PGP key ID is 7C41"]}
- {kind: chain, question: "Where does the documentation lead live?", answer: "Wellington", evidence: ["Documentation | Suki Brandvold", "Suki lives in Wellington"]}
- {kind: table, question: "Who leads the rendering engine?", answer: "Maren Oyelaran", evidence: ["Rendering engine"]}
- {kind: table, question: "Which area needs 3 approvals?", answer: "Tile formats", evidence: ["Tile formats"]}
- {kind: table, question: "build tooling channel", answer: "#plumbing", evidence: ["Build tooling"]}
- {kind: how, question: "Why is force-pushing discouraged?", answer: "reviewers lose track of what they have already read", evidence: ["force-push once review has begun"]}
- {kind: how, question: "Why no Friday releases?", answer: "few volunteers are around at the weekend to deal with the fallout", evidence: ["We never publish on a Friday"]}
- {kind: how, question: "My PR has been ignored for a week. How do I get attention?", answer: "post the link in the review-requests channel and mention the area lead", evidence: ["post the link in the review-requests channel"]}
- {kind: how, question: "Why is there a cap on committee members from one firm?", answer: "so that no single company can steer the project for its own ends", evidence: ["two members may share an employer"]}
- {kind: list, question: "What must my PR include?", answer: ["a test that fails without the change", "a news fragment in the changes folder", "a sign-off line on each commit"], evidence: ["a test that fails without", "a news fragment in", "a sign-off line on each commit"]}
- {kind: list, question: "What kinds of patches get turned down?", answer: ["whitespace-only changes", "new dependencies under the GPL", "analytics or tracking code"], evidence: ["whitespace-only changes", "new dependencies under the GPL", "analytics or tracking code"]}
- {kind: list, question: "What are the steps on release day?", answer: ["Assemble the changelog with make news", "Push a signed tag", "Upload the packages from a clean checkout", "Post to the announce list"], evidence: ["Assemble the changelog with", "Push a signed tag", "Upload the packages from", "Post to the announce list"]}
- {kind: like, question: "When does support for 3.1 end?", answer: "June 2033", evidence: ["supported until June 2033"]}
- {kind: like, question: "When does support for 3.10 end?", answer: "March 2032", evidence: ["supported until March 2032"]}
- {kind: yesno, question: "Do I still own the code I contribute?", answer: "yes", evidence: ["you keep the copyright in your work"]}
- {kind: yesno, question: "Can I become a committer by only writing docs?", answer: "yes", evidence: ["documentation or triage counts equally"]}
- {kind: yesno, question: "can I make a conduct report anonymously", answer: "yes", evidence: ["You don't have to give your name"]}
- {kind: yesno, question: "Is it fine to open a PR that's only half done?", answer: "yes", evidence: ["Unfinished work is welcome too"]}
- {kind: yesno, question: "Would you take a patch that adds a GPL library?", answer: "no", evidence: ["new dependencies under the GPL"]}
- {kind: yesno, question: "Do steering committee members get a salary?", answer: "no", evidence: ["Members are unpaid"]}
- {kind: yesno, question: "Will I be paid for finding a vulnerability?", answer: "no", evidence: ["We can't offer cash bounties"]}
- {kind: yesno, question: "Can a new feature go in after the release branch is cut?", answer: "no", evidence: ["takes only regression fixes and translations"]}
- {kind: silent, question: "Can a committee member stand for a second term?", answer: ""}
- {kind: silent, question: "Are donations tax deductible?", answer: ""}
- {kind: silent, question: "do you publish nightly builds", answer: ""}
- {kind: silent, question: "Does make bootstrap work on Windows?", answer: ""}
- {kind: unanswerable, question: "Who sits on the conduct panel?", answer: ""}
- {kind: unanswerable, question: "How many committers are there?", answer: ""}
- {kind: unanswerable, question: "What time does the monthly open call start?", answer: ""}
- {kind: unanswerable, question: "When does support for 3.9 end?", answer: ""}
