files:
  hiring.md: |
    # How we hire

    ## Opening a role

    Write a one-page case and bring it to the partners' meeting. We only open a permanent role when there is nine months of signed work to pay for it, having learned that the painful way. Adverts stay up for at least three weeks and always show the salary range. We don't use recruitment agencies, so feel free to ignore their emails.

    ## Stages

    | Stage | Length | Led by |
    |---|---|---|
    | Intro call | 25 minutes | People lead |
    | Portfolio walk-through | 60 minutes | Two senior designers |
    | Paired sketching | 90 minutes | A future teammate |
    | Closing chat | 40 minutes | Founding partner |

    Candidates are paid £120 for the sketching session, and we cover their train fare as well. Interviewers write up their scores alone before any discussion, because the first opinion spoken aloud tends to drag the others along. Everyone who reached the portfolio stage gets a phone call with feedback within four days.

    ## Things we've stopped asking for

    - Cover letters
    - Take-home briefs
    - Degree certificates
    - Previous salary

    ## Referrals and interns

    Introduce someone we go on to hire and you receive £900, paid once they pass probation. Probation lasts four months. We take two interns each summer for ten weeks, and they are looked after by the head of motion.
  reviews.md: |
    # Reviews and growth

    ## The cycle

    Full reviews happen in April and October. Pay is only looked at in the autumn one, and any rise shows up in the November payslip. In between you should be getting half an hour with your lead every fortnight. There are no numerical ratings. We tried them for a year and people remembered the number and nothing else that was said.

    ## What to prepare

    Send these to your lead a week ahead:

    - a self-reflection of two pages at most
    - three pieces of recent work
    - the names of four colleagues to ask for comments

    Peer comments are not anonymous, so write what you would say over lunch. Unfinished or rejected work counts just as much as work that shipped.

    ## Moving up

    You needn't wait for your lead to nominate you, and plenty of people put themselves forward. A panel of three reads each case against the skills ladder. If it's a no, you can try again after six months. To challenge a review, write to a partner who was not involved and ask for a second reading.

    ## Learning

    Everyone has £750 a year for courses, books and conferences, plus five study days. Whatever is unspent disappears on 31 December. Requests above that sum are decided by the finance director.
  equipment.md: |
    # Equipment

    ## Your own setup

    New people get a laptop, a calibrated monitor and a drawing tablet. There's also a one-off £350 towards a desk or chair at home. Monitors are recalibrated every eight weeks, so leave yours on when the reminder comes round. Personal projects on studio kit are fine, as long as nobody is paying you for them.

    ## The shared cupboard

    | Kit | Shelf | Booking limit |
    |---|---|---|
    | Mirrorless camera | Top left | 3 days |
    | Lighting set | Floor crate | 2 days |
    | Field recorder | Middle right | 1 week |
    | Test phones | Charging drawer | 4 hours |

    To reserve something, add your name to the Cupboard calendar and take the matching tag off the hook. Breakages go to the studio manager. Accidents happen, and you will never be asked to pay for one. Our insurance covers kit anywhere in Europe, except when it is left in a parked car.

    ## The print room

    ### Printers

    The Halden 40 prints sheets up to A3 and is the one for everyday proofs. The Halden 40 XL takes rolls up to 1,118 mm wide and drinks ink, so save it for final artwork. Paper is reordered on Tuesdays.

    ### Laser cutter

    You need a 45-minute induction before first use, and you must never run it when alone in the building. Vinyl is banned since it gives off chlorine gas that harms lungs and corrodes the machine. Approved materials are:

    - birch plywood
    - cast acrylic
    - greyboard
  people.md: |
    # Who to ask at Fennel & Rook

    The founding partners are Odile Fennel and Bastian Rook. They meet on Monday mornings and are otherwise mostly on trains. Anouk Sarpong is people lead, which takes in contracts, leave and anything you would rather discuss behind a closed door.

    Our studio manager, Wim Castellan, sits on the mezzanine next to the plan chest. Head of motion is Ruksana Bell, who joined from a theatre company and still calls deadlines opening night. The finance director, Leopold Nwosu, is part-time and comes in on Wednesdays and Fridays.

    ## Freelancers

    Producers can book anyone on the approved roster for up to twenty days without asking a partner. Freelancers bring their own computers. We settle their invoices within 14 days, even when the client is late paying us. They may show the work in their portfolios once the project is public.
  studio-life.md: |
    # Odds and ends

    ## Hours

    We overlap from 10:00 to 16:00 and the rest is up to you. Tuesday and Thursday are the days everybody comes in. Group critique is on Thursday at 14:00 in the Long Room, and clients are never invited to it. If a pitch eats your weekend, take the same time off within the month.

    ## Fonts and stock images

    Check the type library before buying anything, as we already own about 300 families. Trial fonts must not appear in anything sent to a client. Stock photos under £80 can go straight on the project card.

    ## Locking up

    The last one out shuts the skylights and sets the alarm by the bike rack. A lost door fob costs £10 to replace. The cleaners come at 19:00 and will bin anything left on the floor, including, once, an entire packaging prototype.

    ## Naming and archiving files

    Start every folder name with the job number, then the client, then something a stranger would understand. Nothing should ever be called final, because it never is. When a project wraps, the producer has two weeks to move it to the archive drive with its linked images. Physical samples go in the labelled boxes under the stairs, two copies of each.

    ## Lunch

    On the last Thursday of the month somebody cooks for the whole studio and we pay for the ingredients. The rota is on the fridge. Ambition is encouraged, but remember that there are only two rings on the hob and one decent pan.
questions:
- {kind: direct, question: "How long does probation last?", answer: "four months", evidence: ["Probation lasts four months"]}
- {kind: direct, question: "When do full reviews happen?", answer: "in April and October", evidence: ["Full reviews happen in April"]}
- {kind: direct, question: "how often are monitors recalibrated", answer: "every eight weeks", evidence: ["recalibrated every eight weeks"]}
- {kind: direct, question: "When and where is group critique?", answer: "on Thursday at 14:00 in the Long Room", evidence: ["Group critique is on Thursday"]}
- {kind: paraphrase, question: "What's the bonus if a friend I recommend gets the job?", answer: "£900, paid once they pass probation", evidence: ["Introduce someone we go on to hire"]}
- {kind: paraphrase, question: "training budget", answer: "£750 a year", evidence: ["for courses, books and conferences"]}
- {kind: paraphrase, question: "My promotion was turned down. When may I reapply?", answer: "after six months", evidence: ["you can try again after six months"]}
- {kind: paraphrase, question: "How much can I claim for remote-working furniture?", answer: "a one-off £350", evidence: ["towards a desk or chair at home"]}
- {kind: paraphrase, question: "what are the core hours", answer: "from 10:00 to 16:00", evidence: ["We overlap from 10:00"]}
- {kind: paraphrase, question: "How quickly do contractors get their money?", answer: "within 14 days", evidence: ["We settle their invoices within"]}
- {kind: paraphrase, question: "How frequent are one-to-ones with my manager?", answer: "every fortnight", evidence: ["half an hour with your lead"]}
- {kind: paraphrase, question: "When will I see a salary increase in my wages?", answer: "in the November payslip", evidence: ["any rise shows up in"]}
- {kind: paraphrase, question: "What's the minimum time a job posting has to be live?", answer: "at least three weeks", evidence: ["Adverts stay up for at least"]}
- {kind: chain, question: "What's the name of the person who looks after interns?", answer: "Ruksana Bell", evidence: ["We take two interns each summer", "Head of motion is Ruksana Bell"]}
- {kind: chain, question: "I broke the camera. Where does the person I should tell sit?", answer: "on the mezzanine next to the plan chest", evidence: ["Breakages go to the studio manager", "sits on the mezzanine"]}
- {kind: chain, question: "Which days can I catch whoever approves going over the learning budget?", answer: "Wednesdays and Fridays", evidence: ["Requests above that sum are decided", "comes in on Wednesdays and Fridays"]}
- {kind: table, question: "How long is the portfolio walk-through?", answer: "60 minutes", evidence: ["Two senior designers"]}
- {kind: table, question: "Which interview stage does a founding partner lead?", answer: "Closing chat", evidence: ["Closing chat"]}
- {kind: table, question: "field recorder booking limit", answer: "1 week", evidence: ["Field recorder"]}
- {kind: how, question: "Why do we score candidates separately before talking?", answer: "because the first opinion spoken aloud tends to drag the others along", evidence: ["the first opinion spoken aloud"]}
- {kind: how, question: "How do I book the lights from the cupboard?", answer: "add your name to the Cupboard calendar and take the matching tag off the hook", evidence: ["add your name to the Cupboard calendar"]}
- {kind: how, question: "I think my review was unfair. How do I appeal?", answer: "write to a partner who was not involved and ask for a second reading", evidence: ["ask for a second reading"]}
- {kind: how, question: "Why can't I laser cut vinyl?", answer: "it gives off chlorine gas that harms lungs and corrodes the machine", evidence: ["it gives off chlorine gas"]}
- {kind: list, question: "What do I have to hand in before my review?", answer: ["a self-reflection of two pages at most", "three pieces of recent work", "the names of four colleagues to ask for comments"], evidence: ["self-reflection of two pages", "three pieces of recent work", "the names of four colleagues"]}
- {kind: list, question: "what can go in the laser cutter", answer: ["birch plywood", "cast acrylic", "greyboard"], evidence: ["birch plywood", "cast acrylic", "greyboard"]}
- {kind: list, question: "What do we no longer want from applicants?", answer: ["Cover letters", "Take-home briefs", "Degree certificates", "Previous salary"], evidence: ["Cover letters", "Take-home briefs", "Degree certificates", "Previous salary"]}
- {kind: like, question: "How big can the Halden 40 print?", answer: "sheets up to A3", evidence: ["prints sheets up to A3"]}
- {kind: like, question: "What size does the Halden 40 XL handle?", answer: "rolls up to 1,118 mm wide", evidence: ["Halden 40 XL takes rolls"]}
- {kind: yesno, question: "Can I apply for promotion on my own initiative?", answer: "yes", evidence: ["plenty of people put themselves forward"]}
- {kind: yesno, question: "Do we reimburse interviewees' rail tickets?", answer: "yes", evidence: ["we cover their train fare"]}
- {kind: yesno, question: "May I use the studio camera for an unpaid hobby shoot?", answer: "yes", evidence: ["Personal projects on studio kit are fine"]}
- {kind: yesno, question: "Will my colleague know which review comments I wrote?", answer: "yes", evidence: ["Peer comments are not anonymous"]}
- {kind: yesno, question: "Do applicants need to send a cover letter?", answer: "no", evidence: ["Cover letters"]}
- {kind: yesno, question: "does leftover learning money roll over to next year", answer: "no", evidence: ["Whatever is unspent disappears"]}
- {kind: yesno, question: "Is the gear insured if I leave it in my car?", answer: "no", evidence: ["left in a parked car"]}
- {kind: yesno, question: "Can I put a trial typeface in a client deck?", answer: "no", evidence: ["Trial fonts must not appear"]}
- {kind: silent, question: "Are the summer interns paid?", answer: ""}
- {kind: silent, question: "Can probation be extended?", answer: ""}
- {kind: silent, question: "Does the mirrorless camera come with a tripod?", answer: ""}
- {kind: silent, question: "Do we sponsor visas for new hires?", answer: ""}
- {kind: unanswerable, question: "What's the day rate for freelancers?", answer: ""}
- {kind: unanswerable, question: "Who runs the laser cutter induction?", answer: ""}
- {kind: unanswerable, question: "how often do we get a new laptop", answer: ""}
- {kind: unanswerable, question: "What is the salary range for a senior designer?", answer: ""}
