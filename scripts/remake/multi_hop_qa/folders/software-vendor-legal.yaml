files:
  privacy.md: |
    # Privacy policy

    Fennwick Software makes Draftloom, a diagramming application with an optional cloud service. This page explains what we learn about you and what becomes of it. The controller is Fennwick Software Ltd, of 7 Cooper's Quay, Cork.

    ## What we collect

    When you sign up we record:

    - your name and email address
    - your billing country
    - a hash of your password

    The desktop application also sends crash reports, which never contain the contents of your drawings. To stop them, open Preferences, choose Diagnostics and clear the Share reports box. We log IP addresses because they help us to notice when someone else is signing in as you.

    ## Things we don't do

    - Sell or rent personal information
    - Train machine-learning models on your documents
    - Show third-party advertising
    - Track your precise location

    ## Cookies

    Our website sets three cookies. One keeps you signed in and expires after 14 days, another remembers your language for a year, and the third merely records whether you have dismissed the banner. Visits are counted on our own servers, in aggregate. You can block all three in your browser, although the web editor will then ask for your password rather more often than you might like.

    ## Accounts provided by an employer

    If your organisation bought your seat, its administrator can see when you last signed in and which shared workspaces you belong to. The administrator can also reassign those workspaces when you leave. Drafts in your private area are not visible to them. Your employer may have rules of its own, and we suggest you read those too.

    ## Requests from authorities

    We hand over customer information only when served with a valid court order, and then only as much as the order demands. Unless we are forbidden to, we tell the person concerned beforehand. A count of such orders is published each February.

    ## How long we keep it

    Server logs are erased after 45 days and support conversations after two years. Invoices are held for six years, as tax law requires. When you delete your account, your files leave the live system at once but may linger in backups for up to 35 days.

    ## Your rights

    You may ask to see, correct or erase what we hold. Such requests go to our Data Protection Officer and are answered within one month. There is no fee.
  subprocessors.md: |
    # Subprocessors and security

    Customer documents are hosted in Frankfurt, with a standby copy in Stockholm. A few other firms handle limited data on our behalf, each under a written contract.

    | Company | Purpose | Country |
    |---|---|---|
    | Tillbrook Payments | Card processing | Netherlands |
    | Postwren | Sending account emails | Canada |
    | Helpharbour | Support ticket system | New Zealand |

    We announce additions to this list 21 days in advance. If you object and we cannot find an alternative, you may leave without penalty.

    ## Incidents

    Files are encrypted with AES-256 while stored. Should anyone gain unauthorised access to your data, we will inform you within 72 hours of confirming it. Our staff cannot open your drawings unless you grant access from the Help menu, and that permission lapses after a week. Suspected vulnerabilities should be reported to the Trust team.
  licence.md: |
    # End-user licence agreement

    ## Grant

    The software is licensed, not sold. Nothing in this agreement stops you from charging clients for diagrams you make with it, and no credit to us is required. The application must contact our activation server at least once every 40 days, failing which it becomes read-only. To move a licence to a new computer, choose Deactivate on the old one and enter the same key again.

    ## Editions

    ### Draftloom Studio

    One named person may install it on up to two computers. Version history goes back 30 days, and support is by email.

    ### Draftloom Studio Pro

    One named person may install it on up to five computers. Version history goes back a full year, and support is by email or telephone.

    ## Restrictions

    You may not decompile the program, lend your key to a colleague, or offer the software to others as a hosted service. The bundled icons may appear in your diagrams but must not be redistributed as a collection, since we ourselves license them from their designers on that condition.

    ## Education

    Students and teachers receive 60 per cent off. We accept any of these as proof:

    - a current campus card
    - a letter of enrolment
    - a payslip from a school
  terms.md: |
    # Terms of service

    ## Your account

    You must be at least 16 years old. New customers can evaluate every feature for 28 days without giving card details. You keep ownership of everything you upload, and give us only the permission needed to store and display it.

    ## Prices

    | Plan | Price per user | Cloud storage |
    |---|---|---|
    | Sketch | €4 a month | 2 GB |
    | Studio | €11 a month | 50 GB |
    | Studio Pro | €23 a month | 400 GB |

    Subscriptions renew automatically until cancelled. Annual plans are refunded in full if you ask the Billing Desk within 20 days of purchase. Monthly payments are not refundable. If a charge fails, we retry for ten days before suspending the account.

    ## Availability

    We aim to keep the cloud service running 99.8 per cent of each month. Planned maintenance takes place on Sundays between 03:00 and 05:00 UTC and is left out of that figure. Preview features come with no such commitment and may be withdrawn at any time.

    ## Ending the agreement

    After a subscription ends you have 90 days to export your work as SVG or PDF. We may close an account immediately for:

    1. distributing malware
    2. harassing other users
    3. repeated copyright infringement

    ## Legal matters

    Our liability is capped at the amount you paid in the preceding twelve months. These terms are governed by the law of Ireland. Material changes are emailed to you six weeks before they take effect.
  contacts.md: |
    # Getting in touch

    We are a small company and every message is read by a person, so please write to just one address. Sending the same note to several only slows things down.

    Our Data Protection Officer is Orla Brannigan, who works independently of the product group. The Billing Desk reads billing@fennwick.example on weekdays and usually replies the same day. The Trust team uses trust@fennwick.example, which is watched at weekends too.

    Formal legal notices must be sent on paper to the Company Secretary, Piet Havelaar, at our Cork office. Journalists should ask for Lena Marsh.
questions:
- {kind: direct, question: "When are server logs erased?", answer: "after 45 days", evidence: ["Server logs are erased after"]}
- {kind: direct, question: "Where are customer documents hosted?", answer: "in Frankfurt, with a standby copy in Stockholm", evidence: ["Customer documents are hosted in Frankfurt"]}
- {kind: direct, question: "governing law", answer: "the law of Ireland", evidence: ["governed by the law of Ireland"]}
- {kind: direct, question: "When does planned maintenance take place?", answer: "on Sundays between 03:00 and 05:00 UTC", evidence: ["Planned maintenance takes place"]}
- {kind: paraphrase, question: "how long is the free trial", answer: "28 days", evidence: ["evaluate every feature for 28 days"]}
- {kind: paraphrase, question: "How quickly would I be told about a breach?", answer: "within 72 hours of confirming it", evidence: ["we will inform you within 72 hours"]}
- {kind: paraphrase, question: "I'll be on a ship with no internet. How often does Draftloom have to go online?", answer: "at least once every 40 days", evidence: ["must contact our activation server"]}
- {kind: paraphrase, question: "What's the academic discount?", answer: "60 per cent off", evidence: ["Students and teachers receive"]}
- {kind: paraphrase, question: "uptime target", answer: "99.8 per cent of each month", evidence: ["keep the cloud service running"]}
- {kind: paraphrase, question: "What's the most I could recover if I sued Fennwick?", answer: "the amount you paid in the preceding twelve months", evidence: ["Our liability is capped at"]}
- {kind: paraphrase, question: "My card bounced. What grace period do I get?", answer: "ten days", evidence: ["we retry for ten days"]}
- {kind: paraphrase, question: "How long can I still download my diagrams once I stop paying?", answer: "90 days", evidence: ["90 days to export your work"]}
- {kind: paraphrase, question: "What is the minimum age for using Draftloom?", answer: "at least 16 years old", evidence: ["at least 16 years old"]}
- {kind: chain, question: "What's the name of the person who handles requests to see my data?", answer: "Orla Brannigan", evidence: ["Such requests go to our Data Protection", "Data Protection Officer is Orla Brannigan"]}
- {kind: chain, question: "Which address do I email for a refund on a yearly plan?", answer: "billing@fennwick.example", evidence: ["Annual plans are refunded in full", "The Billing Desk reads"]}
- {kind: chain, question: "I found a security hole. What email should I use?", answer: "trust@fennwick.example", evidence: ["Suspected vulnerabilities should be reported", "The Trust team uses"]}
- {kind: table, question: "Which company processes card payments?", answer: "Tillbrook Payments", evidence: ["Tillbrook Payments"]}
- {kind: table, question: "What country is Helpharbour in?", answer: "New Zealand", evidence: ["Support ticket system"]}
- {kind: table, question: "how much storage comes with Sketch", answer: "2 GB", evidence: ["€4 a month"]}
- {kind: how, question: "How do I opt out of crash reporting?", answer: "open Preferences, choose Diagnostics and clear the Share reports box", evidence: ["clear the Share reports box"]}
- {kind: how, question: "Why does Fennwick record my IP?", answer: "because they help us to notice when someone else is signing in as you", evidence: ["We log IP addresses because"]}
- {kind: how, question: "How do I transfer Draftloom to my new laptop?", answer: "choose Deactivate on the old one and enter the same key again", evidence: ["choose Deactivate on the old one"]}
- {kind: how, question: "Why can't I share the icon set?", answer: "since we ourselves license them from their designers on that condition", evidence: ["license them from their designers"]}
- {kind: list, question: "What personal details are stored at registration?", answer: ["your name and email address", "your billing country", "a hash of your password"], evidence: ["your name and email address", "your billing country", "a hash of your password"]}
- {kind: list, question: "What could get me banned on the spot?", answer: ["distributing malware", "harassing other users", "repeated copyright infringement"], evidence: ["distributing malware", "harassing other users", "repeated copyright infringement"]}
- {kind: list, question: "What can I show to qualify for education pricing?", answer: ["a current campus card", "a letter of enrolment", "a payslip from a school"], evidence: ["a current campus card", "a letter of enrolment", "a payslip from a school"]}
- {kind: like, question: "How many machines can I put Draftloom Studio on?", answer: "up to two computers", evidence: ["on up to two computers"]}
- {kind: like, question: "How many machines can I put Draftloom Studio Pro on?", answer: "up to five computers", evidence: ["on up to five computers"]}
- {kind: yesno, question: "Am I allowed to use my diagrams in paid freelance work?", answer: "yes", evidence: ["stops you from charging clients"]}
- {kind: yesno, question: "Do my files still belong to me once they're in the cloud?", answer: "yes", evidence: ["You keep ownership of everything"]}
- {kind: yesno, question: "can i try Draftloom without a credit card", answer: "yes", evidence: ["without giving card details"]}
- {kind: yesno, question: "Is there encryption at rest?", answer: "yes", evidence: ["encrypted with AES-256 while stored"]}
- {kind: yesno, question: "Are my drawings used to teach AI?", answer: "no", evidence: ["Train machine-learning models on your documents"]}
- {kind: yesno, question: "Can a coworker borrow my licence while I'm away?", answer: "no", evidence: ["lend your key to a colleague"]}
- {kind: yesno, question: "I pay month to month. Can I get last month's money back?", answer: "no", evidence: ["Monthly payments are not refundable"]}
- {kind: yesno, question: "Does Fennwick sell my details to data brokers?", answer: "no", evidence: ["Sell or rent personal information"]}
- {kind: silent, question: "Is there a reward for reporting vulnerabilities?", answer: ""}
- {kind: silent, question: "Do charities get a discount?", answer: ""}
- {kind: silent, question: "does my account support two-factor login", answer: ""}
- {kind: silent, question: "Do the plan prices include VAT?", answer: ""}
- {kind: unanswerable, question: "How far back does version history go on the Sketch plan?", answer: ""}
- {kind: unanswerable, question: "What is the telephone number for Studio Pro support?", answer: ""}
- {kind: unanswerable, question: "How much does extra cloud storage cost?", answer: ""}
- {kind: unanswerable, question: "Who leads the Trust team?", answer: ""}
