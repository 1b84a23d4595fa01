files:
  call.md: |
    # Living Rivers Programme: fourth call for proposals

    The Ellermoor Foundation invites proposals that improve the health of rivers and the lives of those who live beside them. A total of 3.2 million euros is available in this round. Last time we received 186 proposals and were able to support about one in eight, so please read the guidance before investing your time.

    ## Priorities

    This year the trustees particularly wish to see work on:

    - removing obsolete weirs
    - reducing farm runoff
    - reconnecting floodplains
    - water monitoring by volunteers

    The emphasis has moved away from tree planting because national schemes now pay for it on a far larger scale.

    ## What we have learned so far

    Since the programme began we have supported 64 projects in eleven countries. The ones that lasted were seldom the most technically ambitious. More often they were those in which anglers, farmers and the local water company had sat in the same room well before anybody wrote a proposal. One group in the second round spent its entire first winter simply walking the banks with neighbours, and went on to reopen 40 kilometres of stream to migrating trout.

    We have also learned that permits take longer than anyone expects. Allow at least five months for consent to work in a river channel, and remember that many authorities forbid such work during the spawning season. A modest plan with honest margins will impress us more than a heroic one.

    ## Geographical scope

    Sites must lie within Europe, and may include tributaries, canals and estuaries as far as the tidal limit. Lakes qualify only where they form part of a river system. Purely marine projects belong under our Open Coasts scheme, which has its own guidance.

    ## Funding strands

    ### Catalyst

    For trying out an untested idea. Awards are between 15,000 and 60,000 euros and run for up to 12 months. No co-funding is expected.

    ### Catalyst II

    For extending an approach that has already worked somewhere. Awards are between 100,000 and 350,000 euros and run for up to 36 months. Applicants must find a quarter of the total cost from other sources. You do not need to have held an earlier award from us.
  eligibility.md: |
    # Eligibility and costs

    ## Who may apply

    The lead applicant must be a charity, university or municipality that has been legally registered for at least two years. Companies may join as partners but cannot lead. We do not make awards to individuals. A consortium may have no more than five members, and an organisation may head only one proposal, although it can take part in others. Doubtful cases are decided by the Programme Secretary, and it is wise to ask early.

    ## Building a budget

    Salaries, fieldwork and materials can be charged in full. Indirect costs are allowed at a flat 12 per cent of direct costs. Equipment should not exceed 20 per cent of the request, and any purchase over 5,000 euros needs three quotations. Volunteer time may be counted towards your own contribution at 18 euros an hour. Journeys that take under six hours by rail must be made by train.

    ## Ineligible expenditure

    - Purchase of land or buildings
    - Doctoral tuition fees
    - Party-political campaigning
    - Work carried out before the agreement is signed
  applying.md: |
    # How to apply

    ## Timetable

    | Stage | Date |
    |---|---|
    | Briefing webinar for applicants | 21 January |
    | Outline proposals close | 27 February |
    | Invitations to second stage | 3 April |
    | Full proposals close | 22 May |
    | Final decisions announced | 10 July |

    Both closing dates fall at 17:00 Brussels time. The portal shuts automatically, and late entries are not considered for any reason. Projects should begin no later than 1 December.

    ## The outline

    Describe the problem and your plan in at most 1,500 words. We prefer English, but French and German are equally acceptable and will not count against you. If you notice a mistake after submitting, withdraw the form in the portal and upload a corrected one before the deadline. Applicants with a disability can request another format from the Access Coordinator.

    ## The full proposal

    The narrative is limited to 14 pages in 11-point type. Attach the following as PDF files:

    1. a map of the site
    2. the landowner's written permission
    3. your latest annual accounts
    4. a risk register

    Please leave out general letters of support, as they tell the panel little and favour the well connected.
  assessment.md: |
    # Assessment

    Each full proposal is read by three independent specialists, whose names are not disclosed. You will see their comments and have seven days to reply. The panel, chaired by Professor Annika Storvald, then agrees a ranking.

    | Criterion | Weight | Pass mark |
    |---|---|---|
    | Likely ecological benefit | 40% | 7 of 10 |
    | Involvement of residents | 25% | 6 of 10 |
    | Feasibility of the plan | 20% | 6 of 10 |
    | Value for money | 15% | 5 of 10 |

    Where two proposals have the same score, preference goes to the one from the region that has received less from us in the past. Panel members leave the room for any case in which they have an interest.

    ## If you are unsuccessful

    Written feedback is sent within a month of the decision. You may appeal within 15 working days, on procedural grounds only, and the scientific judgement itself cannot be challenged. A declined idea may be submitted once more in a later round.
  award-conditions.md: |
    # If you receive an award

    ## Payments and changes

    We pay 50 per cent on signature, 40 per cent at the midpoint and the remainder once the final report is approved. You may move up to 10 per cent between budget headings without asking. Larger transfers need the approval of the Finance Officer. Rivers do not keep to timetables, and an extension of up to six months, without further money, is usually granted. Anything unspent must be returned within 60 days of the end date.

    ## Reporting and results

    A short progress note is due twice a year. Keep invoices and timesheets for eight years after the last payment. Intellectual property stays with the grantee, but measurements must be placed in a public repository within a year of collection. At the close we ask for:

    - a summary in plain language
    - a certified statement of spending
    - before-and-after photographs

    ## The team

    Tomas Ferreira-Lund is Programme Secretary and takes calls on Tuesday and Thursday mornings. Our Finance Officer, Beatrix Oyelaran, is at accounts@ellermoor.example. The Access Coordinator is Niamh Calloway, at access@ellermoor.example. Please do not approach the trustees directly.
questions:
- {kind: direct, question: "How much is available in this round in total?", answer: "3.2 million euros", evidence: ["A total of 3.2 million euros"]}
- {kind: direct, question: "Who chairs the panel?", answer: "Professor Annika Storvald", evidence: ["chaired by Professor Annika Storvald"]}
- {kind: direct, question: "full proposal page limit", answer: "14 pages in 11-point type", evidence: ["narrative is limited to 14 pages"]}
- {kind: direct, question: "How long must we keep invoices and timesheets?", answer: "for eight years after the last payment", evidence: ["Keep invoices and timesheets"]}
- {kind: paraphrase, question: "what are my odds of getting funded", answer: "about one in eight", evidence: ["able to support about one in eight"]}
- {kind: paraphrase, question: "What overhead rate can we claim?", answer: "a flat 12 per cent of direct costs", evidence: ["Indirect costs are allowed"]}
- {kind: paraphrase, question: "We're a fairly new NGO. How old does our organisation have to be?", answer: "at least two years", evidence: ["legally registered for at least two years"]}
- {kind: paraphrase, question: "What value can we put on unpaid helpers' work?", answer: "18 euros an hour", evidence: ["Volunteer time may be counted"]}
- {kind: paraphrase, question: "How many organisations can team up on one bid?", answer: "no more than five members", evidence: ["A consortium may have no more than"]}
- {kind: paraphrase, question: "latest possible start date", answer: "1 December", evidence: ["Projects should begin no later than"]}
- {kind: paraphrase, question: "How much time is there for a rebuttal to the referees?", answer: "seven days", evidence: ["have seven days to reply"]}
- {kind: paraphrase, question: "What share of the grant comes up front?", answer: "50 per cent", evidence: ["We pay 50 per cent on signature"]}
- {kind: paraphrase, question: "When do we have to give leftover funds back?", answer: "within 60 days of the end date", evidence: ["Anything unspent must be returned"]}
- {kind: chain, question: "I'm not sure we qualify. What's the name of the person who rules on that?", answer: "Tomas Ferreira-Lund", evidence: ["Doubtful cases are decided by", "Tomas Ferreira-Lund is Programme Secretary"]}
- {kind: chain, question: "Which email do I write to for approval of a big budget transfer?", answer: "accounts@ellermoor.example", evidence: ["Larger transfers need the approval", "Our Finance Officer, Beatrix Oyelaran"]}
- {kind: chain, question: "I'm blind and need the form in a different format. Who do I ask for by name?", answer: "Niamh Calloway", evidence: ["can request another format", "The Access Coordinator is Niamh Calloway"]}
- {kind: table, question: "When are outlines due?", answer: "27 February", evidence: ["Outline proposals close"]}
- {kind: table, question: "Which criterion carries 25% of the marks?", answer: "Involvement of residents", evidence: ["Involvement of residents"]}
- {kind: table, question: "pass mark for value for money", answer: "5 of 10", evidence: ["Value for money"]}
- {kind: how, question: "Why is tree planting no longer a priority?", answer: "because national schemes now pay for it on a far larger scale", evidence: ["national schemes now pay for it"]}
- {kind: how, question: "How do I fix an error in an outline I've already sent?", answer: "withdraw the form in the portal and upload a corrected one before the deadline", evidence: ["withdraw the form in the portal"]}
- {kind: how, question: "How are ties broken?", answer: "preference goes to the one from the region that has received less from us in the past", evidence: ["preference goes to the one from"]}
- {kind: how, question: "Why doesn't the foundation want endorsement letters?", answer: "they tell the panel little and favour the well connected", evidence: ["they tell the panel little"]}
- {kind: list, question: "Which themes is the foundation keenest on?", answer: ["removing obsolete weirs", "reducing farm runoff", "reconnecting floodplains", "water monitoring by volunteers"], evidence: ["removing obsolete weirs", "reducing farm runoff", "reconnecting floodplains", "water monitoring by volunteers"]}
- {kind: list, question: "What annexes go with the full proposal?", answer: ["a map of the site", "the landowner's written permission", "your latest annual accounts", "a risk register"], evidence: ["a map of the site", "the landowner's written permission", "your latest annual accounts", "a risk register"]}
- {kind: list, question: "What do we hand in when the project finishes?", answer: ["a summary in plain language", "a certified statement of spending", "before-and-after photographs"], evidence: ["a summary in plain language", "a certified statement of spending", "before-and-after photographs"]}
- {kind: like, question: "How large is a Catalyst grant?", answer: "between 15,000 and 60,000 euros", evidence: ["between 15,000 and 60,000 euros"]}
- {kind: like, question: "How long can a Catalyst II project last?", answer: "up to 36 months", evidence: ["run for up to 36 months"]}
- {kind: yesno, question: "Can first-time applicants go straight for Catalyst II?", answer: "yes", evidence: ["do not need to have held an earlier"]}
- {kind: yesno, question: "may I write the outline in German", answer: "yes", evidence: ["French and German are equally acceptable"]}
- {kind: yesno, question: "Do we own what we invent during the project?", answer: "yes", evidence: ["Intellectual property stays with the grantee"]}
- {kind: yesno, question: "If we're rejected, can we try again with the same idea?", answer: "yes", evidence: ["A declined idea may be submitted once more"]}
- {kind: yesno, question: "Can a business be the main applicant?", answer: "no", evidence: ["may join as partners but cannot lead"]}
- {kind: yesno, question: "Could we use the grant to buy a riverside field?", answer: "no", evidence: ["Purchase of land or buildings"]}
- {kind: yesno, question: "Will the grant pay my student's PhD fees?", answer: "no", evidence: ["Doctoral tuition fees"]}
- {kind: yesno, question: "Will I find out who refereed my proposal?", answer: "no", evidence: ["whose names are not disclosed"]}
- {kind: silent, question: "Will the briefing webinar be recorded?", answer: ""}
- {kind: silent, question: "Are shortlisted applicants interviewed?", answer: ""}
- {kind: silent, question: "can we include VAT in the budget", answer: ""}
- {kind: silent, question: "Do we have to show the foundation's logo on our publications?", answer: ""}
- {kind: unanswerable, question: "When does the fifth call open?", answer: ""}
- {kind: unanswerable, question: "Who hears appeals?", answer: ""}
- {kind: unanswerable, question: "What is the maximum size of a PDF attachment?", answer: ""}
- {kind: unanswerable, question: "How many Catalyst II awards will be made?", answer: ""}
