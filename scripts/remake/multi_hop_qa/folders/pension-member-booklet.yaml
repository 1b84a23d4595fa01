files:
  joining.md: |
    # Welcome to the Calder Mills Pension Scheme

    Pensions are nobody's favourite reading, so we have kept this booklet as plain as we can. If it ever disagrees with the Trust Deed, the Deed wins.

    ## Becoming a member

    You are enrolled automatically if you are at least 21 and earn more than £9,500 a year. Younger colleagues are not shut out, and can join simply by asking Payroll. If you opt out within 30 days of enrolment, everything you have paid is refunded. We put people who opted out back in every three years, because the law requires employers to give them a fresh chance to save.

    ## The two sections

    ### Heritage

    Heritage is for people who joined before April 2009. It builds up a pension of 1/60 of final salary for each year of service, and its normal retirement age is 63. It is closed to new entrants.

    ### Heritage II

    Everyone who joined later is in Heritage II. Here you have a personal account, whose value depends on what goes in and how the investments perform. Normal retirement age is 66, although you can choose a different target date.
  paying-in.md: |
    # Paying in

    Members with a personal account pick one of three tiers. You start on Foundation unless you tell us otherwise.

    | Tier | You pay | Calder Mills pays |
    |---|---|---|
    | Foundation | 3% of pay | 5% of pay |
    | Builder | 5% of pay | 8% of pay |
    | Summit | 7% of pay | 11% of pay |

    To move between tiers, send form CM2 to Payroll by the tenth of the month. You can do that twice in any scheme year. Your share is taken before income tax is worked out, so each £100 saved costs a basic-rate taxpayer only £80. One-off extra payments are welcome too, from a minimum of £250, but the company does not match them.

    ## Earnings we don't count

    - overtime payments
    - the annual bonus
    - car allowance
    - relocation grants

    ## Time away from work

    During paid maternity or adoption leave, the company keeps contributing on your full normal salary. On an unpaid career break all contributions stop. You have twelve months from your return to make good the gap, should you wish to.
  investments.md: |
    # Where your money goes

    If you make no choice, your account is placed in the Journey Fund. This gradually moves from shares into bonds over the eight years before your target date, so that a late market fall does less damage to your savings. Values can go down as well as up, and no fund is guaranteed.

    | Fund | Invests in | Yearly charge |
    |---|---|---|
    | Journey | A changing mix | 0.32% |
    | World Equity | Overseas company shares | 0.21% |
    | Stewardship | Ethically screened shares | 0.44% |
    | Harbour | Short-term bank deposits | 0.12% |

    You don't have to stick to one fund, and may spread your account over as many as you like. The first four switches in a year are free, after which each costs £15. A statement showing what you have built up is posted to your home every September. The Trustees cannot give personal financial advice.
  benefits.md: |
    # Taking your benefits

    ## Retiring

    The earliest you can normally draw benefits is age 57, and you can put them off until 75. You need not give up your job to start drawing them. Up to a quarter of the value can be taken as tax-free cash. Pensions are paid on the first working day of each month and rise every April with prices, capped at 3.5 per cent.

    Write to the Scheme Administrator four months before you want to retire, enclosing:

    - your birth certificate or passport
    - a recent bank statement
    - details of any other pensions

    ## Ill health

    If illness permanently stops you working, benefits can start at any age without reduction. The Scheme's Medical Adviser decides whether you qualify, usually after writing to your own doctor.

    ## If you die

    Should you die while employed, a lump sum of four times your yearly pay is due. To tell us who should receive it, complete an Expression of Wish form on the member website. The Trustees keep the final say because that keeps the payment outside your estate for inheritance tax. A surviving spouse gets half of your pension for life, and an unmarried partner is treated no differently if you lived together for two years. Children's allowances run until age 18, or 23 for those in full-time education.

    ## Leaving the company

    When you leave, you can:

    1. keep your savings invested with us
    2. transfer them to a new employer's scheme
    3. move them to a personal pension

    A transfer quotation holds good for three months. We make no charge for transferring out. You cannot borrow against your benefits or pledge them as security, whether you stay or go.
  help.md: |
    # Help and complaints

    ## Who runs the Scheme

    There are seven Trustees, of whom three are elected by members and four are appointed by the company. Each serves for five years. The assets are held entirely apart from the company's own, and its creditors could not touch them.

    ## If something goes wrong

    Most muddles can be sorted out with a phone call. Formal complaints go first to the Secretary to the Trustees, who will reply within eight weeks. If you are still unhappy, you have six months to ask the full board to look again. Be wary of anyone who rings out of the blue offering to unlock your pension, as we never make such calls.

    ## Names and addresses

    The Scheme Administrator is Fenwold Benefits, PO Box 412, Aldbeck. Their helpline is 01632 960 733.

    Dr Leonie Ashgrove has been our Medical Adviser since 2026.

    The Secretary to the Trustees is Howard Nkemelu, and the board is chaired by Ruth Pallister.

    Our accounts are audited by Strake and Lowe, of 9 Corn Street, Aldbeck.

    ## Keeping in touch

    Every year we lose track of a few dozen former colleagues, nearly always because they moved house and forgot about us. Please let us know if you change your name or address, marry or divorce. Active members can update their details at work, while everyone else should use the member website. If two letters come back undelivered, we suspend payments until we have heard from you, and then pay the arrears in one go.

    You are welcome to see the Trust Deed and the latest annual report. Electronic copies are free, and paper ones cost £6 to cover printing. We also hold an open meeting in the canteen each November.
questions:
- {kind: direct, question: "How long does a transfer quotation hold good?", answer: "three months", evidence: ["A transfer quotation holds good"]}
- {kind: direct, question: "How many Trustees are elected by members?", answer: "three", evidence: ["three are elected by members"]}
- {kind: direct, question: "minimum one-off extra payment", answer: "£250", evidence: ["One-off extra payments are welcome"]}
- {kind: direct, question: "How much can I take as tax-free cash?", answer: "Up to a quarter of the value", evidence: ["can be taken as tax-free cash"]}
- {kind: paraphrase, question: "I was signed up and don't want to be. How long have I got to quit and get my money back?", answer: "within 30 days of enrolment", evidence: ["everything you have paid is refunded"]}
- {kind: paraphrase, question: "what's the default investment", answer: "the Journey Fund", evidence: ["If you make no choice"]}
- {kind: paraphrase, question: "How young can I get at my pot?", answer: "age 57", evidence: ["The earliest you can normally draw"]}
- {kind: paraphrase, question: "What would my widow live on?", answer: "half of your pension for life", evidence: ["A surviving spouse gets half"]}
- {kind: paraphrase, question: "death in service payout", answer: "four times your yearly pay", evidence: ["Should you die while employed"]}
- {kind: paraphrase, question: "What's the ceiling on annual inflation increases?", answer: "3.5 per cent", evidence: ["rise every April with prices"]}
- {kind: paraphrase, question: "When does the annual summary of my balance arrive?", answer: "every September", evidence: ["A statement showing what you have built"]}
- {kind: paraphrase, question: "After a sabbatical, how long is there to catch up on what I missed?", answer: "twelve months from your return", evidence: ["to make good the gap"]}
- {kind: paraphrase, question: "Until when is my daughter supported if I pass away while she's at university?", answer: "23 for those in full-time education", evidence: ["Children's allowances run until"]}
- {kind: chain, question: "What address do I write to when I want to retire?", answer: "Fenwold Benefits, PO Box 412, Aldbeck", evidence: ["Write to the Scheme Administrator", "The Scheme Administrator is Fenwold Benefits"]}
- {kind: chain, question: "What's the name of the person who decides on ill-health retirement?", answer: "Dr Leonie Ashgrove", evidence: ["Medical Adviser decides whether you qualify", "Dr Leonie Ashgrove has been"]}
- {kind: chain, question: "Whose name do I put on a formal complaint?", answer: "Howard Nkemelu", evidence: ["Formal complaints go first to", "is Howard Nkemelu"]}
- {kind: table, question: "What does the employer put in on the Builder tier?", answer: "8% of pay", evidence: ["8% of pay"]}
- {kind: table, question: "stewardship fund yearly charge", answer: "0.44%", evidence: ["Ethically screened shares"]}
- {kind: table, question: "Which fund holds bank deposits?", answer: "Harbour", evidence: ["Short-term bank deposits"]}
- {kind: how, question: "How do I change my contribution tier?", answer: "send form CM2 to Payroll by the tenth of the month", evidence: ["To move between tiers"]}
- {kind: how, question: "I opted out ages ago. Why am I in the scheme again?", answer: "because the law requires employers to give them a fresh chance to save", evidence: ["back in every three years"]}
- {kind: how, question: "how do I nominate a beneficiary", answer: "complete an Expression of Wish form on the member website", evidence: ["To tell us who should receive it"]}
- {kind: how, question: "Why does the Journey Fund shift into bonds?", answer: "so that a late market fall does less damage to your savings", evidence: ["moves from shares into bonds"]}
- {kind: list, question: "Which parts of my pay aren't pensionable?", answer: ["overtime payments", "the annual bonus", "car allowance", "relocation grants"], evidence: ["overtime payments", "the annual bonus", "car allowance", "relocation grants"]}
- {kind: list, question: "What paperwork do I send in to retire?", answer: ["your birth certificate or passport", "a recent bank statement", "details of any other pensions"], evidence: ["your birth certificate or passport", "a recent bank statement", "details of any other pensions"]}
- {kind: list, question: "What are my pension options if I resign?", answer: ["keep your savings invested with us", "transfer them to a new employer's scheme", "move them to a personal pension"], evidence: ["keep your savings invested with us", "transfer them to a new employer's scheme", "move them to a personal pension"]}
- {kind: like, question: "What is the normal retirement age in Heritage?", answer: "63", evidence: ["its normal retirement age is 63"]}
- {kind: like, question: "What is the normal retirement age in Heritage II?", answer: "66", evidence: ["Normal retirement age is 66"]}
- {kind: yesno, question: "I'm 19. Can I be in the pension scheme?", answer: "yes", evidence: ["Younger colleagues are not shut out"]}
- {kind: yesno, question: "Can I carry on working while collecting my pension?", answer: "yes", evidence: ["need not give up your job"]}
- {kind: yesno, question: "can I split my savings between several funds", answer: "yes", evidence: ["may spread your account over"]}
- {kind: yesno, question: "Is my pension safe from the firm's creditors if it goes bust?", answer: "yes", evidence: ["its creditors could not touch them"]}
- {kind: yesno, question: "Does my bonus count towards contributions?", answer: "no", evidence: ["the annual bonus"]}
- {kind: yesno, question: "Could I use my pension as collateral for a loan?", answer: "no", evidence: ["You cannot borrow against your benefits"]}
- {kind: yesno, question: "Is there a fee for moving my pot to another provider?", answer: "no", evidence: ["no charge for transferring out"]}
- {kind: yesno, question: "Can I delay taking my pension until I'm 80?", answer: "no", evidence: ["put them off until 75"]}
- {kind: silent, question: "Can I bring in a pension from my previous job?", answer: ""}
- {kind: silent, question: "Can my pension be paid into a foreign bank account?", answer: ""}
- {kind: silent, question: "are the trustees paid", answer: ""}
- {kind: silent, question: "Does the Stewardship fund exclude oil companies?", answer: ""}
- {kind: unanswerable, question: "By how much is my pension reduced if I retire early at 58?", answer: ""}
- {kind: unanswerable, question: "What are the helpline's opening hours?", answer: ""}
- {kind: unanswerable, question: "Who is the scheme actuary?", answer: ""}
- {kind: unanswerable, question: "What return did World Equity make last year?", answer: ""}
