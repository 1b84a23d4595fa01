files:
  your-shift.md: |
    # Your shift at the Harbrook Museum

    ## Arriving

    Staff come in by the green door on Cooper's Lane, never by the main steps. The briefing is at 9.35 in the Atrium and the public are admitted at 10.00. We close at 17.00, except on Thursdays, when the galleries stay open until 20.30. If you are unwell, telephone the duty manager before 8.15; a text message is not enough, as that phone often sits in a drawer.

    Before going on the floor, please collect:

    - a charged radio
    - the gallery key for your zone
    - a pocket torch

    ## What to wear

    We supply two plum shirts and a fleece. Trainers are fine so long as they are plain black. Lanyards must be tucked in near open displays, because a swinging pass can chip or scratch an object. Replacements for worn items are ordered by Hattie Brennock.

    ## Breaks and swaps

    Posts rotate every 50 minutes, and lunch is 45 minutes. Do not leave a gallery until your relief has arrived, however late they are. To trade a shift, agree it with a colleague and then post both names in #foh-swaps at least 48 hours ahead. The [rota](https://staff.harbrook.example/rota) is published five weeks in advance.
  admissions.md: |
    # The admissions desk

    ## Prices

    The permanent collection is free, though we suggest a donation of £5. Tickets are needed only for the special exhibition, and the last entry is 75 minutes before closing. A companion assisting a disabled visitor pays nothing, and we never ask for proof.

    | Ticket | Price | Till button |
    |---|---|---|
    | Adult | £14.50 | Blue star |
    | Student | £9.20 | Yellow circle |
    | Family | £33.00 | Orange square |
    | Jobseeker | £3.75 | White diamond |

    ## Memberships

    ### Harbrook Friend

    At £48 a year, this gives unlimited exhibition entry for one named person. The shop discount is 10 per cent. Cards are posted out, so give the visitor a paper slip to use in the meantime.

    ### Harbrook Friend Gold

    At £115 a year, this admits the holder and two guests. The shop discount is 20 per cent, and there are invitations to preview evenings as well.

    ## Payments

    Each till starts the day with a float of £150. Cashing up is done by two people, out of sight of the public. Any difference of more than £4 must be reported to Idris Penhallow the same evening. Tickets are not refundable, but they can be moved to another date once. Parties of twelve or more should book through [groups@harbrook.example](mailto:groups@harbrook.example).

    ### No longer accepted

    - Personal cheques
    - Euro banknotes
    - The old cardboard gift vouchers
  galleries.md: |
    # In the galleries

    ## Looking after the objects

    Most people who touch things are simply curious, so begin with a smile. Photography for personal use is welcome without flash, other than in the Textile Room, where lenders have forbidden it. That room is kept dim because strong light fades the dyes in the silk permanently. Sketching is allowed in pencil only. Folding stools can be borrowed from the rack beside the lift.

    If something is knocked or broken, keep visitors back and leave every fragment exactly where it fell. Then radio for Collections Care, who will bring their own trays and gloves. Well-meant tidying has done more harm here than any accident.

    ## Cloakroom

    Bags larger than 40 by 30 centimetres have to be checked in. There is no charge for the cloakroom, but the lockers take a returnable £1 coin. We cannot store bicycles, even folding ones. Unclaimed belongings are held for eight weeks and then given to a hospice shop, whereas passports go to the police after three days. Owners can enquire using the [lost property form](https://harbrook.example/lost).

    ## Access and families

    The step-free entrance is on Quay Street. We have four wheelchairs to lend, and it is worth suggesting that people reserve one at [access@harbrook.example](mailto:access@harbrook.example). On the second Sunday of the month we open at 9.00 with the sound effects turned off, for visitors who find noise and crowds difficult. Babies may be fed anywhere in the building. Assistance dogs are the only animals admitted, and children under eleven must stay with an adult.
  emergencies.md: |
    # When something goes wrong

    ## Radio calls

    Everyday traffic is on channel 2, and channel 6 is reserved for incidents. We use code words so that visitors standing nearby are not alarmed. Speak slowly, and give your location first.

    | Call | Meaning | Who responds |
    |---|---|---|
    | Code Wren | Missing child | All door staff |
    | Code Heron | Medical help needed | Nearest first aider |
    | Code Magpie | Suspected theft | Security supervisor |
    | Code Otter | Water leak | Building engineer |

    ## Evacuation

    The alarm is tested on Tuesdays at 9.10. At any other time, treat it as real and do these things in order:

    1. Open the nearest fire exit
    2. Sweep your zone, toilets included
    3. Hand your zone tag to the marshal

    We assemble at the anchor statue in Custom House Square. Visitors may not go back for their coats, even in January. Never stop to rescue an exhibit, as there is a separate salvage team for that.

    ## Injuries and difficult behaviour

    The defibrillator hangs behind the shop counter, and anyone may use it, trained or not. Every injury, however small, goes into the [accident log](https://staff.harbrook.example/accidents) before the end of your shift. You are not expected to put up with abuse. Step away and call Security, who alone have the authority to remove a person from the premises.
  contacts.md: |
    # Useful people

    Hattie Brennock, our visitor services coordinator, has a desk in the basement next to the post room. She is in from Monday to Thursday and also keeps the volunteer list.

    Idris Penhallow is the finance officer, on extension 4417. Outside office hours, leave him a voicemail with your till number.

    Collections Care is led by Dr Sunniva Achterberg. Her team also empties the insect traps, so please do not move the little cardboard tents you see along the skirting.

    ## Enquiries that are not ours to answer

    Journalists should be pointed politely to [press@harbrook.example](mailto:press@harbrook.example), without any comment from you. People quite often turn up with an heirloom in a carrier bag. Curators will identify such things on the last Friday of each month, but the museum never gives valuations. Written complaints are answered within ten working days, and compliments go in #foh-good-news, where they cheer everybody up. If a visitor praises a colleague by name, write it down while you still remember the words.
questions:
- {kind: direct, question: "What time is the briefing?", answer: "9.35", evidence: ["The briefing is at 9.35"]}
- {kind: direct, question: "till float amount", answer: "£150", evidence: ["starts the day with a float"]}
- {kind: direct, question: "Where is the step-free entrance?", answer: "on Quay Street", evidence: ["The step-free entrance is on"]}
- {kind: direct, question: "Which radio channel is reserved for incidents?", answer: "channel 6", evidence: ["channel 6 is reserved for incidents"]}
- {kind: paraphrase, question: "I've woken up with flu. What's the cut-off for calling in sick?", answer: "before 8.15", evidence: ["telephone the duty manager before"]}
- {kind: paraphrase, question: "Which entrance do employees use?", answer: "the green door on Cooper's Lane", evidence: ["Staff come in by the green door"]}
- {kind: paraphrase, question: "how long do we keep a scarf somebody forgot", answer: "eight weeks", evidence: ["Unclaimed belongings are held for"]}
- {kind: paraphrase, question: "Where's the muster point if there's a fire?", answer: "the anchor statue in Custom House Square", evidence: ["We assemble at the anchor statue"]}
- {kind: paraphrase, question: "When is the autism-friendly quiet session?", answer: "the second Sunday of the month", evidence: ["with the sound effects turned off"]}
- {kind: paraphrase, question: "A TV reporter wants a quote. Where do I send her?", answer: "press@harbrook.example", evidence: ["Journalists should be pointed politely"]}
- {kind: paraphrase, question: "AED location", answer: "behind the shop counter", evidence: ["The defibrillator hangs behind"]}
- {kind: paraphrase, question: "What size of rucksack is too big to carry round?", answer: "larger than 40 by 30 centimetres", evidence: ["Bags larger than 40 by 30"]}
- {kind: paraphrase, question: "Who is allowed to throw a rude customer out?", answer: "Security", evidence: ["the authority to remove a person"]}
- {kind: chain, question: "What extension do I ring if my till is £10 out?", answer: "4417", evidence: ["must be reported to Idris Penhallow", "the finance officer, on extension 4417"]}
- {kind: chain, question: "Where can I find the person who orders replacement uniform?", answer: "in the basement next to the post room", evidence: ["Replacements for worn items are ordered", "has a desk in the basement"]}
- {kind: chain, question: "Who leads the team I radio about a broken object?", answer: "Dr Sunniva Achterberg", evidence: ["Then radio for Collections Care", "Collections Care is led by"]}
- {kind: table, question: "How much is a student ticket?", answer: "£9.20", evidence: ["Yellow circle"]}
- {kind: table, question: "what's the radio code for a missing child", answer: "Code Wren", evidence: ["All door staff"]}
- {kind: table, question: "Who responds to a Code Otter?", answer: "Building engineer", evidence: ["Building engineer"]}
- {kind: how, question: "Why is it so dark in the Textile Room?", answer: "because strong light fades the dyes in the silk permanently", evidence: ["strong light fades the dyes"]}
- {kind: how, question: "How do I swap a shift?", answer: "agree it with a colleague and then post both names in #foh-swaps at least 48 hours ahead", evidence: ["agree it with a colleague"]}
- {kind: how, question: "Why do we talk in code on the radio?", answer: "so that visitors standing nearby are not alarmed", evidence: ["We use code words so that"]}
- {kind: how, question: "why do I have to tuck my lanyard in", answer: "because a swinging pass can chip or scratch an object", evidence: ["a swinging pass can chip"]}
- {kind: list, question: "What do I pick up before starting on the floor?", answer: ["a charged radio", "the gallery key for your zone", "a pocket torch"], evidence: ["a charged radio", "the gallery key for your zone", "a pocket torch"]}
- {kind: list, question: "Which kinds of payment have we stopped taking?", answer: ["Personal cheques", "Euro banknotes", "The old cardboard gift vouchers"], evidence: ["Personal cheques", "Euro banknotes", "The old cardboard gift vouchers"]}
- {kind: list, question: "What are my steps in an evacuation?", answer: ["Open the nearest fire exit", "Sweep your zone, toilets included", "Hand your zone tag to the marshal"], evidence: ["Open the nearest fire exit", "Sweep your zone, toilets included", "Hand your zone tag"]}
- {kind: like, question: "What shop discount does a Harbrook Friend get?", answer: "10 per cent", evidence: ["The shop discount is 10 per cent"]}
- {kind: like, question: "What shop discount comes with Harbrook Friend Gold?", answer: "20 per cent", evidence: ["The shop discount is 20 per cent"]}
- {kind: yesno, question: "Can I work in black sneakers?", answer: "yes", evidence: ["Trainers are fine so long as"]}
- {kind: yesno, question: "Does a wheelchair user's carer get in free?", answer: "yes", evidence: ["A companion assisting a disabled visitor"]}
- {kind: yesno, question: "is breastfeeding ok in the galleries", answer: "yes", evidence: ["Babies may be fed anywhere"]}
- {kind: yesno, question: "I haven't done the course. Am I allowed to use the defibrillator?", answer: "yes", evidence: ["anyone may use it, trained or not"]}
- {kind: yesno, question: "Can a visitor pay by cheque?", answer: "no", evidence: ["Personal cheques"]}
- {kind: yesno, question: "May people draw with a pen in the galleries?", answer: "no", evidence: ["Sketching is allowed in pencil only"]}
- {kind: yesno, question: "Will a curator tell someone what their antique is worth?", answer: "no", evidence: ["the museum never gives valuations"]}
- {kind: yesno, question: "Does the museum shut at 17.00 on Thursdays?", answer: "no", evidence: ["the galleries stay open until 20.30"]}
- {kind: silent, question: "Is my lunch break paid?", answer: ""}
- {kind: silent, question: "Are tripods allowed for photography?", answer: ""}
- {kind: silent, question: "can a membership be paid in monthly instalments", answer: ""}
- {kind: silent, question: "Do we lend pushchairs to families?", answer: ""}
- {kind: unanswerable, question: "How much is a pensioner's ticket?", answer: ""}
- {kind: unanswerable, question: "What's the radio code for a suspicious package?", answer: ""}
- {kind: unanswerable, question: "How many lockers does the cloakroom have?", answer: ""}
- {kind: unanswerable, question: "who is the marshal during an evacuation", answer: ""}
