files:
  accounts.md: |
    # Your Alder Creek Bank checking account

    We've tried to keep this short. It isn't as short as we'd like, but it's all here.

    ## Opening an account

    You can apply on your own from age 17, or from 13 with a parent as co-owner. You don't have to be a citizen, as long as you have a US street address. We ask for a first deposit of at least $40, which must arrive within 30 days. Please bring:

    - a government photo ID
    - your taxpayer number
    - a recent utility bill

    ## Account types

    ### Everyday

    The maintenance fee is $7 a month. We waive it when you receive direct deposits totaling $600 or more in the statement period. This account pays no interest.

    ### Everyday Select

    The maintenance fee is $19 a month. We waive it when your balance stays above $8,000 throughout the statement period. You earn 0.85% a year, and your checkbooks are on us.

    ## Switching between accounts

    Life changes, and the account that suited you at twenty may not suit you at forty. You can move from one type to the other twice in a calendar year, and your account number stays the same. The new pricing starts with your next statement period rather than on the day you ask, so it's worth glancing at the calendar first. Any interest you've built up is paid on the last day of the old arrangement.

    ## Keeping your details current

    Let us know within 30 days if you move or change your name. For a name change we'll want to see the marriage certificate or court order itself. If mail comes back to us undelivered twice in a row, we stop sending it until we hear from you, and notices count as received on the day we first tried. That sounds harsh, we know, but it beats leaving your statements on a stranger's porch.

    ## Joint owners

    Either owner can withdraw the whole balance without the other's signature. If one of you tells us there's a dispute, we'll freeze the account until we have written instructions from you both.
  fees.md: |
    # Fee schedule

    ## Services

    | Service | Fee | Timing |
    |---|---|---|
    | Outgoing domestic wire | $22 | Same day |
    | Outgoing international wire | $44 | 2 to 4 business days |
    | Official cashier's check | $9 | While you wait |
    | Stop payment order | $28 | Lasts six months |
    | Rush card delivery | $16 | Next business day |

    Wires are released by Payment Operations and must be requested by 3:30 p.m. Central to go out that day. Incoming wires are free, although the sender's bank may take something off along the way.

    ## Cards and cash

    Our own ATMs cost nothing. At anybody else's we charge $2.75 per withdrawal, on top of whatever the machine's owner adds. Purchases in a foreign currency carry a fee of 2.5% of the amount. You can take out up to $800 a day in cash and spend up to $4,000 a day in stores.

    ## Statements

    Electronic statements stay available for seven years. If you'd rather have them mailed, that's $3 per cycle, unless you're 65 or older. We'll give you at least 45 days' notice before any fee goes up.
  deposits-and-overdrafts.md: |
    # Money in, money out

    ## When deposits are available

    Cash handed to a teller is yours to use right away. For checks, the first $275 is available the next business day and the rest on the second. We may hold a check for up to seven business days if your account is new, because we have no history yet to judge the risk of its being returned. To deposit by phone, sign the back, write "mobile deposit" underneath and photograph both sides in the app. Keep the paper for 14 days and then shred it.

    ### We no longer accept

    - Traveler's checks
    - Checks drawn on banks outside the US
    - Loose, unrolled coins
    - Checks signed over by a third party

    ## Overdrafts

    If we pay an item that takes you below zero, we charge $26, no more than three times a day. There's no charge when you're short by $20 or less. You also get a second chance: bring the balance back to zero by 11 p.m. on the next business day and we'll reverse the fee. Accounts that stay negative for 50 days are passed to the Recoveries Unit.

    Each night we post transactions in this order:

    1. deposits and other credits
    2. card purchases and ATM withdrawals
    3. checks, smallest first
    4. our own fees
  security.md: |
    # Keeping your money safe

    ## Lost cards

    Lock the card in the app first, then tell us. If you report the loss within two business days, the most you can be responsible for is $50. Wait longer and that can rise to $500. A standard replacement is free and arrives in five to seven business days. Locking doesn't stop recurring payments you've already set up, so your subscriptions will keep going through.

    ## Errors

    Spot something you don't recognize? Tell Card Protection within 60 days of the statement date. We usually finish investigating in ten business days, and if we need longer we'll credit the money temporarily while we look. We'll need:

    - the merchant's name
    - the date and dollar amount
    - why you think it's wrong

    ## Scams

    Our staff will never ask for your PIN or a one-time code. After five wrong passwords we suspend online access, to keep anyone from simply guessing their way in. If a caller makes you uneasy, hang up. We won't be offended.
  closing-and-contacts.md: |
    # Leaving us, and reaching us

    ## Closing your account

    You don't need to visit a branch, since a secure message in the app is enough. Closing within 120 days of opening costs $25. We mail a check for what's left once pending items have cleared. If we're the ones ending the relationship, you'll normally get 30 days' warning, though not where we suspect fraud.

    ## Accounts you've stopped using

    An account with no activity for 18 months is marked dormant. To wake it up, make any deposit or confirm your identity with a teller. After five years the law requires us to send the balance to the state treasurer.

    ## Who to call

    Card Protection picks up around the clock at 800-555-0142. Payment Operations is at 800-555-0177 during banking hours. The Recoveries Unit is led by Dolores Whitcomb and can arrange a repayment plan. For anything else, drop in at 210 Millrace Avenue, where the lobby is open until 5 p.m. on weekdays and noon on Saturdays.
questions:
- {kind: direct, question: "What's the fee for purchases in a foreign currency?", answer: "2.5% of the amount", evidence: ["Purchases in a foreign currency"]}
- {kind: direct, question: "How long do electronic statements stay available?", answer: "seven years", evidence: ["Electronic statements stay available"]}
- {kind: direct, question: "when is an account marked dormant", answer: "no activity for 18 months", evidence: ["no activity for 18 months"]}
- {kind: direct, question: "minimum first deposit", answer: "at least $40", evidence: ["a first deposit of at least"]}
- {kind: paraphrase, question: "How old must my daughter be to bank without me?", answer: "17", evidence: ["apply on your own from age 17"]}
- {kind: paraphrase, question: "wire cutoff time", answer: "3:30 p.m. Central", evidence: ["must be requested by 3:30 p.m."]}
- {kind: paraphrase, question: "What does Alder Creek bill me for using an out-of-network ATM?", answer: "$2.75 per withdrawal", evidence: ["At anybody else's we charge"]}
- {kind: paraphrase, question: "What's my daily debit card shopping limit?", answer: "up to $4,000 a day", evidence: ["spend up to $4,000 a day"]}
- {kind: paraphrase, question: "How far ahead will I hear about price increases?", answer: "at least 45 days' notice", evidence: ["before any fee goes up"]}
- {kind: paraphrase, question: "How far can I dip into the red without a penalty?", answer: "$20 or less", evidence: ["when you're short by $20 or less"]}
- {kind: paraphrase, question: "My wallet was stolen and I called the same afternoon. What's my maximum liability?", answer: "$50", evidence: ["the most you can be responsible for"]}
- {kind: paraphrase, question: "I only joined last month and want to leave. What's the penalty?", answer: "$25", evidence: ["Closing within 120 days of opening"]}
- {kind: paraphrase, question: "Who ends up with abandoned funds?", answer: "the state treasurer", evidence: ["send the balance to the state treasurer"]}
- {kind: chain, question: "What number do I call about a charge I don't recognize?", answer: "800-555-0142", evidence: ["Tell Card Protection within 60 days", "Card Protection picks up around the clock"]}
- {kind: chain, question: "Who heads the team that takes over long-overdrawn accounts?", answer: "Dolores Whitcomb", evidence: ["Accounts that stay negative for 50 days", "led by Dolores Whitcomb"]}
- {kind: chain, question: "What's the phone number of the department that sends wires?", answer: "800-555-0177", evidence: ["Wires are released by Payment Operations", "Payment Operations is at"]}
- {kind: table, question: "How much is it to wire money overseas?", answer: "$44", evidence: ["Outgoing international wire"]}
- {kind: table, question: "Which service costs $9?", answer: "Official cashier's check", evidence: ["Official cashier's check"]}
- {kind: table, question: "how long is a stop payment good for", answer: "six months", evidence: ["Stop payment order"]}
- {kind: how, question: "How do I pay in a check with my phone?", answer: "sign the back, write \"mobile deposit\" underneath and photograph both sides in the app", evidence: ["photograph both sides in the app"]}
- {kind: how, question: "Why do new customers wait longer for checks to clear?", answer: "because we have no history yet to judge the risk of its being returned", evidence: ["we have no history yet"]}
- {kind: how, question: "How can I get an overdraft charge refunded?", answer: "bring the balance back to zero by 11 p.m. on the next business day", evidence: ["bring the balance back to zero"]}
- {kind: how, question: "How do I reactivate a dormant account?", answer: "make any deposit or confirm your identity with a teller", evidence: ["confirm your identity with a teller"]}
- {kind: list, question: "What documents do I need to open an account?", answer: ["a government photo ID", "your taxpayer number", "a recent utility bill"], evidence: ["a government photo ID", "your taxpayer number", "a recent utility bill"]}
- {kind: list, question: "In what sequence are the day's transactions processed?", answer: ["deposits and other credits", "card purchases and ATM withdrawals", "checks, smallest first", "our own fees"], evidence: ["deposits and other credits", "card purchases and ATM withdrawals", "checks, smallest first", "our own fees"]}
- {kind: list, question: "What details should I have ready to dispute a transaction?", answer: ["the merchant's name", "the date and dollar amount", "why you think it's wrong"], evidence: ["the merchant's name", "the date and dollar amount", "why you think it's wrong"]}
- {kind: like, question: "What does the Everyday account cost?", answer: "$7 a month", evidence: ["The maintenance fee is $7 a month"]}
- {kind: like, question: "What does Everyday Select cost?", answer: "$19 a month", evidence: ["The maintenance fee is $19 a month"]}
- {kind: yesno, question: "I'm a foreign national living in Ohio. Can I open an account?", answer: "yes", evidence: ["You don't have to be a citizen"]}
- {kind: yesno, question: "Could my husband empty our joint account by himself?", answer: "yes", evidence: ["Either owner can withdraw the whole balance"]}
- {kind: yesno, question: "Will my gym membership still be paid while my card is locked?", answer: "yes", evidence: ["Locking doesn't stop recurring payments"]}
- {kind: yesno, question: "can i close my account online", answer: "yes", evidence: ["a secure message in the app is enough"]}
- {kind: yesno, question: "Can I deposit a check from a Canadian bank?", answer: "no", evidence: ["Checks drawn on banks outside the US"]}
- {kind: yesno, question: "Does Alder Creek charge for receiving a wire?", answer: "no", evidence: ["Incoming wires are free"]}
- {kind: yesno, question: "Would a real bank employee want my PIN?", answer: "no", evidence: ["will never ask for your PIN"]}
- {kind: yesno, question: "Is the Millrace Avenue lobby open at 3 on a Saturday afternoon?", answer: "no", evidence: ["and noon on Saturdays"]}
- {kind: silent, question: "Do you run a credit check when I apply?", answer: ""}
- {kind: silent, question: "Can I link savings to cover overdrafts?", answer: ""}
- {kind: silent, question: "is the debit card contactless", answer: ""}
- {kind: silent, question: "Can I get my statements in Spanish?", answer: ""}
- {kind: unanswerable, question: "How much is a checkbook on the basic Everyday account?", answer: ""}
- {kind: unanswerable, question: "What's the daily limit on mobile deposits?", answer: ""}
- {kind: unanswerable, question: "What time does the lobby open in the morning?", answer: ""}
- {kind: unanswerable, question: "Who is in charge of Card Protection?", answer: ""}
