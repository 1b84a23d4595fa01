files:
  claims.md: |
    # Getting your money back

    Corvane Freight runs on thin margins. Spend what the job needs, keep the paperwork, and we will pay you quickly. These rules cover drivers, warehouse crews and office staff alike.

    ## Submitting

    Claims go into Tallybox within 45 days of the spend. Photograph each receipt flat, attach it to the matching line and pick your depot's cost centre. A card slip on its own is no good, because it does not show the tax we need to recover. Hang on to the paper originals for three months in case the auditors come asking.

    If a receipt has gone missing, fill in a declaration on form X9 and have your manager countersign it. You get two of those a year. Approved claims are paid every second Wednesday, separately from wages.

    ## Sign-off

    | Claim total | Approver | Usual turnaround |
    |---|---|---|
    | Under £300 | Shift manager | 2 working days |
    | £300 to £1,500 | Depot manager | 4 working days |
    | Over £1,500 | Regional controller | 7 working days |

    Nobody approves their own claim, directors included. If yours is rejected and you think that is wrong, appeal to the Head of Payables within ten days.

    ## Things we never pay for

    - speeding and parking fines
    - minibar drinks
    - kennel or cattery fees
    - airport lounge passes
    - your ordinary commute
  travel.md: |
    # Trains, planes and hotels

    ## Booking

    Everything is booked through our agent, Pellam Travel. We insist on this so that we can locate our people quickly in an emergency. Book at least 14 days ahead where you can, although we know that a customer with a stranded container will not always give you that long.

    ## Rail and air

    Trains are standard class for everybody. Flights are economy, with premium economy allowed when a single leg exceeds seven hours. Air miles are yours to keep, as long as they don't influence which carrier you choose. Taxis are fine before 06:00 or after 22:00, or when you are carrying equipment.

    ## Hotels

    | Location | Nightly cap | Preferred hotel |
    |---|---|---|
    | London | £165 | The Tarn House |
    | Rest of UK | £95 | Wayside Lodges |
    | Rotterdam | €140 | Hotel Kadezicht |
    | Gdansk | €105 | Amber Quay |

    The caps include breakfast. If you stay with friends or relatives instead, you can claim a flat £25 a night without a receipt. Laundry is covered once a trip runs past five nights.

    ## Going abroad

    Visas are arranged by the Mobility Desk, which needs a month's warning. Before you leave, send them:

    1. a scan of your passport
    2. the host's invitation letter
    3. a next-of-kin phone number

    The company's insurance covers business days only and does not extend to any holiday you tack on to the end.
  drivers.md: |
    # On the road

    ## Nights out

    Drivers who sleep in the cab get £29 a night in the UK and £41 on the Continent. Secure lorry parking is refunded on top of that. Lay-bys are off limits overnight when you are loaded, since the cargo insurer will not pay for thefts from them. Showers at truck stops can be claimed at up to £5 a time.

    ## Fuel cards

    The RoadKey card buys diesel at UK stations only and has a daily limit of £600. The RoadKey Plus card, issued to international crews, also handles tolls and ferries and has a daily limit of £1,400. Give the cashier your odometer reading at every fill. Cards belong to the vehicle, so leave yours in the cab's lockbox at handover.

    A lost or stolen card must be reported to Fleet Control within one hour. They will block it and text you a one-time code to get you home.

    ## Using your own car

    We pay 42p a mile for the first 8,000 business miles in a year and 24p after that. Add 4p a mile for each colleague you carry. For round trips longer than 180 miles take a hire car, which works out cheaper. Before your first claim, Transport Compliance must have seen:

    - your driving licence
    - an insurance certificate showing business use
    - a current roadworthiness certificate
  meals.md: |
    # Food and entertaining

    ## Your own meals

    You qualify for meals once you have been away from your home depot for more than six hours. The limits are £8 for breakfast, £11 for lunch and £24 for dinner. They are ceilings on actual spend, and an unused lunch cannot be rolled into a bigger dinner. Tips are refundable up to 10% of the bill.

    ## Customers

    Entertaining customers is capped at £60 a head, wine included. The most senior employee at the table pays, which stops a manager from signing off a meal that he or she ate. List every guest and their company on the claim. Never offer hospitality of any kind to customs officers, not even a sandwich.

    ## Team events

    Each depot has £35 per person for a year-end celebration. Agency workers count in the headcount, even though they are not on our payroll. Leaving dos are paid for by whoever turns up.
  contacts.md: |
    # Company cards and who to ask

    ## Cards and advances

    Anyone making six or more trips a year can apply for a company credit card. Statements have to be reconciled by the 8th of the following month, and a card is frozen after two missed deadlines. If you put something personal on it by accident, mark the line as private and the amount will come out of your next wage.

    No card? You can ask for a cash advance of up to £400. Return whatever is left within a week of getting home.

    ## People

    Our Head of Payables is Renske Adeyemi, based at the Thornwick office. Callum Stroud looks after Tallybox logins and can usually unlock an account the same morning.

    Fleet Control answers round the clock on 01632 960 418. The Mobility Desk works Monday to Thursday and prefers email, at mobility@corvane.example. For a cancelled flight out of hours, ring the agent's emergency line on 01632 960 775, and do not buy a new ticket yourself.

    ## Spot checks

    Internal Audit picks about one claim in twenty for a closer look each quarter. Being picked is not an accusation, and most checks end with a two-line email. Answer any queries within five working days. Honest slips are simply corrected on your next claim, but an invented journey or a doctored receipt is gross misconduct. These rules were last revised in February, after talks with the drivers' forum, and older printed copies pinned up in the depots should come down.
questions:
- {kind: direct, question: "When are approved claims paid?", answer: "every second Wednesday", evidence: ["Approved claims are paid"]}
- {kind: direct, question: "cash advance maximum", answer: "up to £400", evidence: ["a cash advance of up to"]}
- {kind: direct, question: "What's the limit for dinner?", answer: "£24", evidence: ["£24 for dinner"]}
- {kind: direct, question: "Who looks after Tallybox logins?", answer: "Callum Stroud", evidence: ["Callum Stroud looks after"]}
- {kind: paraphrase, question: "How long have I got to file my expenses?", answer: "within 45 days of the spend", evidence: ["Claims go into Tallybox"]}
- {kind: paraphrase, question: "I'm crashing at my sister's rather than a hotel. What do I get?", answer: "a flat £25 a night", evidence: ["stay with friends or relatives"]}
- {kind: paraphrase, question: "what's the allowance for bunking in my truck in France", answer: "£41", evidence: ["£41 on the Continent"]}
- {kind: paraphrase, question: "How much can I spend per person taking a client out?", answer: "£60 a head, wine included", evidence: ["Entertaining customers is capped"]}
- {kind: paraphrase, question: "What size of gratuity will the firm cover?", answer: "up to 10% of the bill", evidence: ["Tips are refundable"]}
- {kind: paraphrase, question: "christmas party budget", answer: "£35 per person", evidence: ["for a year-end celebration"]}
- {kind: paraphrase, question: "When can I throw away the physical receipts?", answer: "three months", evidence: ["Hang on to the paper originals"]}
- {kind: paraphrase, question: "What extra do I get for giving a workmate a lift?", answer: "4p a mile for each colleague you carry", evidence: ["for each colleague you carry"]}
- {kind: paraphrase, question: "At what distance should I rent a vehicle rather than drive mine?", answer: "round trips longer than 180 miles", evidence: ["round trips longer than 180 miles"]}
- {kind: chain, question: "What number do I ring if my fuel card is stolen?", answer: "01632 960 418", evidence: ["A lost or stolen card must be reported", "Fleet Control answers round the clock"]}
- {kind: chain, question: "Who, by name, hears appeals on rejected claims?", answer: "Renske Adeyemi", evidence: ["appeal to the Head of Payables", "Our Head of Payables is Renske Adeyemi"]}
- {kind: chain, question: "What's the email of the people who sort out visas?", answer: "mobility@corvane.example", evidence: ["Visas are arranged by", "The Mobility Desk works Monday to Thursday"]}
- {kind: table, question: "How much can a hotel in Rotterdam cost per night?", answer: "€140", evidence: ["Hotel Kadezicht"]}
- {kind: table, question: "who approves a claim over £1,500", answer: "Regional controller", evidence: ["Regional controller"]}
- {kind: table, question: "Which city is Amber Quay the preferred hotel for?", answer: "Gdansk", evidence: ["Amber Quay"]}
- {kind: how, question: "Why do I have to use Pellam for bookings?", answer: "so that we can locate our people quickly in an emergency", evidence: ["locate our people quickly"]}
- {kind: how, question: "I lost a receipt. How do I still claim?", answer: "fill in a declaration on form X9 and have your manager countersign it", evidence: ["a declaration on form X9"]}
- {kind: how, question: "Why can't I stop for the night in a lay-by with a full trailer?", answer: "since the cargo insurer will not pay for thefts from them", evidence: ["the cargo insurer will not pay"]}
- {kind: how, question: "How do I fix it if I bought my groceries on the company credit card?", answer: "mark the line as private and the amount will come out of your next wage", evidence: ["mark the line as private"]}
- {kind: list, question: "Which costs are never reimbursed?", answer: ["speeding and parking fines", "minibar drinks", "kennel or cattery fees", "airport lounge passes", "your ordinary commute"], evidence: ["speeding and parking fines", "minibar drinks", "kennel or cattery fees", "airport lounge passes", "your ordinary commute"]}
- {kind: list, question: "What does the Mobility Desk need from me before an overseas trip?", answer: ["a scan of your passport", "the host's invitation letter", "a next-of-kin phone number"], evidence: ["a scan of your passport", "the host's invitation letter", "a next-of-kin phone number"]}
- {kind: list, question: "documents to show before claiming mileage", answer: ["your driving licence", "an insurance certificate showing business use", "a current roadworthiness certificate"], evidence: ["your driving licence", "an insurance certificate showing business use", "a current roadworthiness certificate"]}
- {kind: like, question: "How much can I put on a RoadKey card in a day?", answer: "£600", evidence: ["has a daily limit of £600"]}
- {kind: like, question: "What's the daily limit on RoadKey Plus?", answer: "£1,400", evidence: ["has a daily limit of £1,400"]}
- {kind: yesno, question: "Can I hold on to frequent flyer points from work trips?", answer: "yes", evidence: ["Air miles are yours to keep"]}
- {kind: yesno, question: "Are agency temps included in the year-end party budget?", answer: "yes", evidence: ["Agency workers count in the headcount"]}
- {kind: yesno, question: "Will the firm pay for a wash at a truck stop?", answer: "yes", evidence: ["Showers at truck stops can be claimed"]}
- {kind: yesno, question: "can I expense a taxi if I'm lugging kit", answer: "yes", evidence: ["when you are carrying equipment"]}
- {kind: yesno, question: "My dog has to go into kennels while I travel. Can I claim that?", answer: "no", evidence: ["kennel or cattery fees"]}
- {kind: yesno, question: "Can managers go first class on the train?", answer: "no", evidence: ["Trains are standard class for everybody"]}
- {kind: yesno, question: "Am I insured if I stay on for a weekend of sightseeing?", answer: "no", evidence: ["covers business days only"]}
- {kind: yesno, question: "Is it all right to buy a customs officer a coffee?", answer: "no", evidence: ["Never offer hospitality of any kind"]}
- {kind: silent, question: "Can I claim for a checked bag on a flight?", answer: ""}
- {kind: silent, question: "Does the company pay for travel vaccinations?", answer: ""}
- {kind: silent, question: "does the company credit card charge a fee abroad", answer: ""}
- {kind: silent, question: "Can my partner share my hotel room on a work trip?", answer: ""}
- {kind: unanswerable, question: "What's the nightly hotel cap in Hamburg?", answer: ""}
- {kind: unanswerable, question: "What is the mileage rate for a bicycle?", answer: ""}
- {kind: unanswerable, question: "Which hire car company do we use?", answer: ""}
- {kind: unanswerable, question: "How high is the spending limit on the company credit card?", answer: ""}
