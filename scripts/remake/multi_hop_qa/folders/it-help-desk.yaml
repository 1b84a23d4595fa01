files:
  getting-help.md: |
    # Getting help from IT

    ## Where to find us

    The walk-up counter is on the second floor of Tanner House, behind the post room. It is staffed from 08:30 to 16:00 on weekdays, although the phone line (extension 4410) stays open until 18:00. Please raise a ticket even if you have already spoken to one of us in the corridor, because work without a ticket number gets lost at the shift handover. If we ask you something and hear nothing for seven days, the ticket closes itself.

    ## Priorities

    | Priority | Typical case | First response | Target fix |
    |---|---|---|---|
    | P1 | Whole site offline | 15 minutes | 4 hours |
    | P2 | One person unable to work | 1 hour | 1 working day |
    | P3 | Fault with a workaround | 6 hours | 3 working days |
    | P4 | General request | 2 working days | 10 working days |

    ## Who does what

    Marit Oyelaran leads the Endpoint team, which you can reach on extension 4422. The Identity team is run by Col Brennick and holds a drop-in every Wednesday at 11:00. Networks, under Suvi Tarrant, sits in the basement of the Mill Building. Complaints about our service go to Dov Askew, the head of operations.

    ## Out of scope

    - Home broadband routers
    - Personal tablets and games consoles
    - Writing spreadsheet macros
    - Desk and chair adjustments
  accounts.md: |
    # Accounts

    ## Passwords

    A password must have at least 14 characters, or 20 if it is for an administrator account. We stopped forcing regular changes last spring, so yours does not expire. After six wrong attempts the account locks for 30 minutes. To reset a forgotten password, choose Recover on the sign-in screen and type the code sent to your registered mobile. Never tell anyone your password, and that includes help desk staff.

    ## Second factor

    Most people use the Keylark app. You don't have to put it on your own phone, as we will issue a hardware token to anyone who asks. Lost tokens are cancelled and replaced by the Identity team. Text-message codes were dropped for everyday sign-in because two colleagues had their numbers hijacked in the same month.

    ## Joiners and leavers

    Managers should send the starter form at least eight working days before the first day. We cannot begin without:

    - the starter's legal name
    - a cost centre code
    - the office they will be based in

    A leaver's sign-in is switched off at 17:00 on their final day. Their mailbox is retained for 90 days and their personal drive for 30. Contractor accounts run for six months at a time and can be renewed by the sponsor.
  hardware.md: |
    # Hardware

    ## Laptops

    The standard machine is the Corvid 14, which has 16 GB of memory and weighs 1.3 kg. Developers and analysts get the Corvid 14 Pro, with 48 GB of memory and a rather loud fan. Laptops are replaced every four years, phones every three. Old machines are wiped and donated to local schools, and are not sold to staff, however nicely you ask. Cracked screens and swollen batteries are dealt with by the Endpoint team.

    ## Borrowing kit

    | Item | Longest loan | Kept in |
    |---|---|---|
    | Spare laptop | 14 days | Locker A |
    | Projector | 48 hours | Locker C |
    | Travel hotspot | 21 days | Counter drawer |
    | Conference speaker | 5 days | Locker B |

    Loans need no approval from your manager, just your staff badge. Anything more than a week overdue is charged to your department.

    ## Lost or stolen devices

    Ring the security line on extension 4999 within two hours of noticing, day or night. We will erase the device remotely. For a theft you also need a crime reference from the police, since the insurer will not pay without one.

    ## Printing

    Send your job to the queue called FollowMe and tap your badge on any printer to release it. Uncollected jobs are purged after 18 hours. Colour is available to everyone, though the default is black and white on both sides. The A3 plotter belongs to Marketing, so ask them first.
  network.md: |
    # Network and remote working

    ## Wireless

    Company laptops join TH-Staff automatically. Visitors should use TH-Lobby, with a voucher from reception that lasts 12 hours. Dead spots should be reported to Networks, ideally with the nearest desk number. Plugging your own access point into a wall socket is forbidden.

    ## VPN

    ### When you need it

    Mail and chat work from anywhere without the VPN. You do have to connect for:

    - the finance ledger
    - departmental shared drives
    - the test environments

    ### Troubleshooting

    Sessions drop after ten hours, which is deliberate. If the client hangs on "Negotiating", switch the protocol to TCP in its settings and connect again. In hotels the VPN often fails because the hotel's own welcome page has not yet been accepted in a browser. Connections from abroad are blocked unless you have filed a travel notice three days ahead.

    ## Maintenance

    Planned work happens on the second Thursday of the month, from 20:00 until midnight. We post a banner on the intranet the Monday before.
  mail-and-software.md: |
    # Mail, files and software

    ## Mail

    Each mailbox holds 50 GB, and shared mailboxes hold 100 GB. Attachments are capped at 25 MB, so send a link for anything bigger. Automatic forwarding to outside addresses is disabled and we make no exceptions. If a message looks like a scam, press the Report Phish button in the toolbar rather than deleting it. Nobody is disciplined for clicking a bad link, provided they tell us.

    ## Getting files back

    Deleted files stay in the recycle bin for 45 days, and you can restore them yourself. After that we can go to the nightly backup, which reaches back 13 months. The Downloads folder is not backed up.

    ## Installing things

    Anything in the Software Shelf can be installed without administrator rights. Paid applications that are not listed there need sign-off from your budget holder, followed by a security review that usually takes about two weeks. Licences left unused for 60 days are taken back and given to the next person on the waiting list. You may postpone an update restart three times, after which the laptop restarts whether or not you are presenting to the board.

    ## Meeting room screens

    Each room has a single cable on the table that carries picture, sound and power. If the screen stays blank, hold the grey button on the wall panel for five seconds and give it a moment to wake. For large events, let us know a week beforehand and somebody will come and test the microphones with you.
questions:
- {kind: direct, question: "Where is the IT walk-up counter?", answer: "on the second floor of Tanner House, behind the post room", evidence: ["second floor of Tanner House"]}
- {kind: direct, question: "How long is a leaver's mailbox retained?", answer: "for 90 days", evidence: ["mailbox is retained for 90 days"]}
- {kind: direct, question: "shared mailbox size", answer: "100 GB", evidence: ["shared mailboxes hold 100 GB"]}
- {kind: direct, question: "How often are laptops replaced?", answer: "every four years", evidence: ["replaced every four years"]}
- {kind: paraphrase, question: "I mistyped my login a bunch of times and now I'm shut out. How long must I wait?", answer: "30 minutes", evidence: ["the account locks for 30 minutes"]}
- {kind: paraphrase, question: "what's the biggest file I can email", answer: "25 MB", evidence: ["Attachments are capped at 25 MB"]}
- {kind: paraphrase, question: "Which wifi should my client get on when she comes in?", answer: "TH-Lobby", evidence: ["Visitors should use TH-Lobby"]}
- {kind: paraphrase, question: "I'm unhappy with how IT treated me. Who do I take it to?", answer: "Dov Askew, the head of operations", evidence: ["Complaints about our service go to"]}
- {kind: paraphrase, question: "How late can I call the help desk?", answer: "until 18:00", evidence: ["stays open until 18:00"]}
- {kind: paraphrase, question: "How much notice does IT want for a new hire?", answer: "at least eight working days before the first day", evidence: ["send the starter form at least"]}
- {kind: paraphrase, question: "What becomes of retired computers?", answer: "wiped and donated to local schools", evidence: ["wiped and donated to local schools"]}
- {kind: paraphrase, question: "how many times can I snooze the reboot for patches", answer: "three times", evidence: ["postpone an update restart three times"]}
- {kind: paraphrase, question: "When is the regular scheduled downtime?", answer: "the second Thursday of the month, from 20:00 until midnight", evidence: ["Planned work happens on the second Thursday"]}
- {kind: chain, question: "What extension do I ring about a cracked laptop screen?", answer: "extension 4422", evidence: ["Cracked screens and swollen batteries", "reach on extension 4422"]}
- {kind: chain, question: "When is the drop-in of the team that replaces lost tokens?", answer: "every Wednesday at 11:00", evidence: ["Lost tokens are cancelled and replaced", "holds a drop-in every Wednesday"]}
- {kind: chain, question: "Who is in charge of the people who handle wireless dead spots?", answer: "Suvi Tarrant", evidence: ["Dead spots should be reported to Networks", "Networks, under Suvi Tarrant"]}
- {kind: table, question: "What's the target fix time on a P3 ticket?", answer: "3 working days", evidence: ["Fault with a workaround"]}
- {kind: table, question: "How long can I borrow a hotspot for?", answer: "21 days", evidence: ["Travel hotspot"]}
- {kind: table, question: "which loan item is in locker C", answer: "Projector", evidence: ["Locker C"]}
- {kind: how, question: "I forgot my password, how do I get back in?", answer: "choose Recover on the sign-in screen and type the code sent to your registered mobile", evidence: ["choose Recover on the sign-in screen"]}
- {kind: how, question: "Why can't we log in with SMS codes any more?", answer: "because two colleagues had their numbers hijacked in the same month", evidence: ["had their numbers hijacked"]}
- {kind: how, question: "VPN stuck on Negotiating, what do I do", answer: "switch the protocol to TCP in its settings and connect again", evidence: ["switch the protocol to TCP"]}
- {kind: how, question: "How do I print something at the office?", answer: "Send your job to the queue called FollowMe and tap your badge on any printer to release it", evidence: ["the queue called FollowMe"]}
- {kind: list, question: "What details does IT need to set up a joiner?", answer: ["the starter's legal name", "a cost centre code", "the office they will be based in"], evidence: ["the starter's legal name", "a cost centre code", "office they will be based in"]}
- {kind: list, question: "Which systems require the VPN?", answer: ["the finance ledger", "departmental shared drives", "the test environments"], evidence: ["the finance ledger", "departmental shared drives", "the test environments"]}
- {kind: list, question: "What won't the help desk help with?", answer: ["Home broadband routers", "Personal tablets and games consoles", "Writing spreadsheet macros", "Desk and chair adjustments"], evidence: ["Home broadband routers", "Personal tablets and games consoles", "Writing spreadsheet macros", "Desk and chair adjustments"]}
- {kind: like, question: "How much RAM does the Corvid 14 have?", answer: "16 GB", evidence: ["which has 16 GB of memory"]}
- {kind: like, question: "Corvid 14 Pro memory", answer: "48 GB", evidence: ["with 48 GB of memory"]}
- {kind: yesno, question: "I'd rather not have Keylark on my mobile. Can I get a physical token instead?", answer: "yes", evidence: ["issue a hardware token to anyone"]}
- {kind: yesno, question: "Can I read my email from home with the VPN off?", answer: "yes", evidence: ["Mail and chat work from anywhere"]}
- {kind: yesno, question: "Am I allowed to print in colour?", answer: "yes", evidence: ["Colour is available to everyone"]}
- {kind: yesno, question: "Is it possible to extend a contractor's login?", answer: "yes", evidence: ["can be renewed by the sponsor"]}
- {kind: yesno, question: "Can I buy my old work laptop?", answer: "no", evidence: ["are not sold to staff"]}
- {kind: yesno, question: "Will IT fix my router at home?", answer: "no", evidence: ["Home broadband routers"]}
- {kind: yesno, question: "is a 10 character password long enough", answer: "no", evidence: ["must have at least 14 characters"]}
- {kind: yesno, question: "Does my boss have to OK it when I borrow a projector?", answer: "no", evidence: ["Loans need no approval from your manager"]}
- {kind: silent, question: "Can I reopen a ticket after it has closed?", answer: ""}
- {kind: silent, question: "Do the printers scan to email?", answer: ""}
- {kind: silent, question: "Does the Corvid 14 have a touchscreen?", answer: ""}
- {kind: silent, question: "can I be on the VPN from two devices at once", answer: ""}
- {kind: unanswerable, question: "How much does the Corvid 14 Pro weigh?", answer: ""}
- {kind: unanswerable, question: "How often are monitors replaced?", answer: ""}
- {kind: unanswerable, question: "What is the extension for the Networks team?", answer: ""}
- {kind: unanswerable, question: "How much space do I get on my personal drive?", answer: ""}
