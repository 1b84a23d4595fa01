files:
  lease-main-terms.md: |
    # Lease of Unit 6, Tanyard Works

    This Lease is made between Ostrey Estates Limited (the Landlord) and Quillon Print Studio Limited (the Tenant). The Tenant's obligations are guaranteed by Marta Delvane, a director, for the first three years only.

    ## 1. Term

    The Premises, comprising approximately 4,200 square feet on the ground and mezzanine floors, are let for ten years from 25 March 2025. The Tenant may determine this Lease on 24 March 2030 by giving not less than nine months' written notice. The Landlord has no corresponding right to break. Notices shall be served on the Landlord's Solicitors by recorded delivery, and service by email is ineffective.

    ## 2. Rent

    The Tenant shall pay £58,800 a year plus VAT, in equal instalments quarterly in advance. No rent is due for the first four months, in recognition of the Tenant's cost of replacing the floor. Sums more than 14 days overdue bear interest at 4 per cent above base rate. On the fifth anniversary the rent shall be reviewed to the higher of the open market rent and the rent then payable.

    ## 3. Deposit

    The Landlord holds £29,400 as security in a separate account. The balance shall be released within 30 working days after the Tenant yields up the Premises. The Landlord may re-enter if rent remains unpaid for 21 days, whether or not formally demanded.
  lease-covenants.md: |
    # Tenant's covenants

    ## 4. Repair and alterations

    The Tenant shall keep the interior in good repair and redecorate in every fourth year. The roof, foundations and outside walls remain the responsibility of the Landlord, and defects in them are to be reported to the Managing Agent. Demountable partitions do not require consent, provided that drawings are supplied afterwards. The Landlord may enter to inspect on 48 hours' notice, or at any time in an emergency.

    ## 5. Prohibited acts

    - Sleeping or residing at the Premises
    - Holding an auction
    - Keeping pallets or refuse in the shared yard
    - Fixing aerials to the roof

    ## 6. Dealings

    The Tenant may assign the whole with the Landlord's consent, which shall not be unreasonably withheld. Underletting of part is forbidden. An application to assign shall be accompanied by:

    1. three years of audited accounts
    2. a reference from a bank
    3. an undertaking to pay legal costs

    ## 7. End of the term

    Before leaving, the Tenant shall:

    - take down all signage
    - reinstate the original layout
    - hand back every key and fob
  lease-schedule.md: |
    # Schedule: estate matters

    ## Service charge

    The Tenant's share of estate expenditure is 11.5 per cent, calculated by dividing the floor area of the Premises by that of all lettable units. The current estimates for the Tenant's share are as follows.

    | Item | Yearly estimate | Billed |
    |---|---|---|
    | Buildings insurance premium | £2,140 | Each January |
    | Night security patrol | £1,675 | Quarterly |
    | Landscaping and gritting | £620 | Half-yearly |

    ## Parking and loading

    ### Bay 2

    Reserved to the Tenant for up to five private cars. The barrier is operated by fob at all hours.

    ### Bay 2A

    Shared with the neighbouring unit and reserved for goods vehicles of up to 18 tonnes. No vehicle may stand there for longer than 40 minutes, as the bay also serves as the access route for fire engines.

    ## Addresses

    The Managing Agent is Corley Finch, telephone 01632 960 842. The Landlord's Solicitors are Abney Rusk LLP of 9 Minster Passage, Wexcombe. The Landlord's own registered office is at 40 Salter Street, Wexcombe, but correspondence sent there may be delayed.
  service-agreement.md: |
    # Equipment maintenance agreement

    Between Brindle Technical Services (the Supplier) and Quillon Print Studio (the Customer).

    ## Duration and charges

    This Agreement runs for an initial 24 months and then rolls over for a year at a time. Either party may end it by giving 90 days' notice in writing before the next renewal date. The fee is £1,180 per month, and invoices fall due 30 days from their date. The Supplier may raise the fee once a year, by no more than 5 per cent. A contested invoice must be referred to the Contract Manager within ten working days.

    ## Included in the fee

    - quarterly preventive inspections
    - labour for breakdown repairs
    - firmware updates
    - colour calibration of both presses

    ## Outside the scope

    The fee does not extend to:

    - Ink, toner and other consumables
    - Relocating the machines
    - Faults caused by power surges

    ## The Customer's part

    The Customer shall keep the press room between 18 and 26 degrees and allow a clear working space of one metre around each machine. It shall nominate two operators, who are to carry out the daily cleaning described in the manufacturer's handbook. Meter readings are to be submitted by the third working day of each month, failing which the Supplier may estimate them. Where an engineer attends by appointment and cannot gain entry, a wasted journey charge of £85 is payable.

    Parts removed in the course of a repair become the property of the Supplier. Replacements may be new or reconditioned, and in either case are warranted for six months from fitting.

    ## Liability

    The Supplier's total liability in any year is limited to 125 per cent of the annual fees. It shall carry public liability insurance of at least £5 million. Nothing here prevents the Supplier from using subcontractors, though it answers for their work as for its own. Disagreements that the directors cannot settle go first to mediation in Wexcombe.
  service-levels.md: |
    # Annex: service levels

    ## Response targets

    Cover runs from 7.30 a.m. to 6 p.m., Monday to Friday. To log a fault, telephone the helpdesk and quote the asset tag on the side of the machine. Time runs from the issue of a ticket number, not from the moment of failure.

    | Priority | Description | Engineer on site |
    |---|---|---|
    | P1 | Production wholly stopped | Within 4 hours |
    | P2 | One press unusable | Next working day |
    | P3 | Minor or cosmetic defect | Within 5 working days |

    ## Remedies

    For each missed target the Customer is credited 3 per cent of that month's fee, up to a ceiling of 15 per cent. Credits are applied automatically and need not be claimed. Where a press is out of action for more than three consecutive days, the Supplier shall lend an equivalent machine. Attendance at weekends is available by arrangement at £140 an hour.

    ## People

    The Contract Manager is Idris Penhallow (idris@brindle.example). The lead engineer is Sunita Rook, who holds the site keys. They meet the Customer every six months to review performance.
questions:
- {kind: direct, question: "Who guarantees the tenant's obligations?", answer: "Marta Delvane", evidence: ["guaranteed by Marta Delvane"]}
- {kind: direct, question: "interest on overdue rent", answer: "4 per cent above base rate", evidence: ["overdue bear interest at"]}
- {kind: direct, question: "What is our share of estate expenditure?", answer: "11.5 per cent", evidence: ["share of estate expenditure is"]}
- {kind: direct, question: "What is the supplier's total liability limited to?", answer: "125 per cent of the annual fees", evidence: ["total liability in any year"]}
- {kind: paraphrase, question: "how big is our unit", answer: "approximately 4,200 square feet", evidence: ["comprising approximately 4,200 square feet"]}
- {kind: paraphrase, question: "We may outgrow the building. When is the earliest we can get out?", answer: "24 March 2030", evidence: ["may determine this Lease on"]}
- {kind: paraphrase, question: "When do we get our bond back after moving out?", answer: "within 30 working days after the Tenant yields up the Premises", evidence: ["The balance shall be released"]}
- {kind: paraphrase, question: "How often must we repaint?", answer: "in every fourth year", evidence: ["redecorate in every fourth year"]}
- {kind: paraphrase, question: "How much warning does the owner give before coming to look round?", answer: "48 hours' notice", evidence: ["may enter to inspect on"]}
- {kind: paraphrase, question: "What's the biggest price increase Brindle can impose?", answer: "no more than 5 per cent", evidence: ["may raise the fee once a year"]}
- {kind: paraphrase, question: "What compensation do we get when the technician turns up late?", answer: "3 per cent of that month's fee, up to a ceiling of 15 per cent", evidence: ["For each missed target"]}
- {kind: paraphrase, question: "saturday call-out rate", answer: "£140 an hour", evidence: ["Attendance at weekends is available"]}
- {kind: paraphrase, question: "At what point are we entitled to a temporary replacement printer?", answer: "Where a press is out of action for more than three consecutive days", evidence: ["shall lend an equivalent machine"]}
- {kind: chain, question: "To what address do we send the break notice?", answer: "9 Minster Passage, Wexcombe", evidence: ["Notices shall be served on", "Abney Rusk LLP of 9 Minster Passage"]}
- {kind: chain, question: "The roof is leaking. What number do I phone?", answer: "01632 960 842", evidence: ["to be reported to the Managing Agent", "The Managing Agent is Corley Finch"]}
- {kind: chain, question: "What's the name of the person who deals with disputed maintenance bills?", answer: "Idris Penhallow", evidence: ["A contested invoice must be referred", "The Contract Manager is Idris Penhallow"]}
- {kind: table, question: "How much a year is the security patrol?", answer: "£1,675", evidence: ["Night security patrol"]}
- {kind: table, question: "Which service charge item is billed in January?", answer: "Buildings insurance premium", evidence: ["Buildings insurance premium"]}
- {kind: table, question: "how fast does an engineer come for a P1", answer: "Within 4 hours", evidence: ["Production wholly stopped"]}
- {kind: how, question: "Why were we given a rent-free period?", answer: "in recognition of the Tenant's cost of replacing the floor", evidence: ["cost of replacing the floor"]}
- {kind: how, question: "How is our service charge percentage worked out?", answer: "by dividing the floor area of the Premises by that of all lettable units", evidence: ["by dividing the floor area"]}
- {kind: how, question: "How do I report a broken press?", answer: "telephone the helpdesk and quote the asset tag on the side of the machine", evidence: ["quote the asset tag"]}
- {kind: how, question: "Why is there a time limit on lorries waiting to unload?", answer: "as the bay also serves as the access route for fire engines", evidence: ["access route for fire engines"]}
- {kind: list, question: "What must we submit to transfer the lease to another company?", answer: ["three years of audited accounts", "a reference from a bank", "an undertaking to pay legal costs"], evidence: ["three years of audited accounts", "a reference from a bank", "an undertaking to pay legal costs"]}
- {kind: list, question: "What do we have to do when we vacate?", answer: ["take down all signage", "reinstate the original layout", "hand back every key and fob"], evidence: ["take down all signage", "reinstate the original layout", "hand back every key and fob"]}
- {kind: list, question: "What do we get for the monthly maintenance payment?", answer: ["quarterly preventive inspections", "labour for breakdown repairs", "firmware updates", "colour calibration of both presses"], evidence: ["quarterly preventive inspections", "labour for breakdown repairs", "firmware updates", "colour calibration of both presses"]}
- {kind: like, question: "What can be parked in Bay 2?", answer: "up to five private cars", evidence: ["up to five private cars"]}
- {kind: like, question: "What can be parked in Bay 2A?", answer: "goods vehicles of up to 18 tonnes", evidence: ["goods vehicles of up to 18 tonnes"]}
- {kind: yesno, question: "Can we put up removable office dividers without asking permission?", answer: "yes", evidence: ["Demountable partitions do not require consent"]}
- {kind: yesno, question: "Is Brindle allowed to farm the job out to another firm?", answer: "yes", evidence: ["from using subcontractors"]}
- {kind: yesno, question: "does the maintenance contract auto-renew", answer: "yes", evidence: ["rolls over for a year at a time"]}
- {kind: yesno, question: "Can I get my car in at midnight?", answer: "yes", evidence: ["operated by fob at all hours"]}
- {kind: yesno, question: "Could we sublet just the mezzanine?", answer: "no", evidence: ["Underletting of part is forbidden"]}
- {kind: yesno, question: "Does Brindle's monthly charge cover toner?", answer: "no", evidence: ["Ink, toner and other consumables"]}
- {kind: yesno, question: "May we leave pallets outside in the yard?", answer: "no", evidence: ["Keeping pallets or refuse"]}
- {kind: yesno, question: "Can the rent go down at review?", answer: "no", evidence: ["reviewed to the higher of"]}
- {kind: silent, question: "Does the deposit earn interest?", answer: ""}
- {kind: silent, question: "Are there electric chargers in Bay 2?", answer: ""}
- {kind: silent, question: "Are Brindle's engineers background checked?", answer: ""}
- {kind: silent, question: "is rent suspended if the building burns down", answer: ""}
- {kind: unanswerable, question: "How much are the business rates on Unit 6?", answer: ""}
- {kind: unanswerable, question: "What is the Brindle helpdesk's phone number?", answer: ""}
- {kind: unanswerable, question: "Who pays for the mediator?", answer: ""}
- {kind: unanswerable, question: "What is the charge for a lost fob?", answer: ""}
