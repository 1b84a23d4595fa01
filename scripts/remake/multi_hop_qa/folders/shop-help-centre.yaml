files:
  delivery.md: |
    # Delivery

    ## Your options

    Good news first: standard delivery is free once your basket reaches £60. Order by 2pm on a weekday and we'll pack it that same afternoon (in December, allow us an extra day). Everything leaves from our warehouse in Northwold.

    | Service | Price | Arrives in | Carrier |
    |---|---|---|---|
    | Standard | £3.95 | 3 to 5 working days | Parcelwren |
    | Express | £7.50 | 1 working day | Dashline |
    | Locker pickup | £2.25 | 2 to 4 working days | Boxaway |
    | Large item | £24 | 7 to 10 working days | Hefty Brothers |

    ## If you're out

    The driver tries twice, then takes the parcel to the local depot, where it waits for eight days before coming back to us. You don't need to be home for small parcels, as you can name a safe place in the tracking link. Knives are different. They must be handed to an adult with photo ID, because the law requires us to check the buyer's age at the door.

    ## Outside the mainland

    We ship to Ireland, France and the Netherlands for a flat £14. Import duty is included in what you pay at checkout. We can't deliver to PO boxes anywhere.

    ## Late or missing parcels

    Tracking sometimes goes quiet for a day, so don't panic. A parcel counts as lost ten working days after dispatch, and at that point our Tracing desk opens a case with the carrier.
  returns.md: |
    # Returns and refunds

    ## Changed your mind?

    You have 45 days from delivery to send something back, or 21 days for clearance stock. It's fine to have opened the box, as long as the item hasn't been cooked with. To start, open Order History, pick the item and download the prepaid label. We take £2.95 off your refund for the label unless the item is faulty. We don't do direct exchanges, so just place a new order.

    Pop these in the parcel:

    1. the packing slip
    2. every lid, cable and attachment
    3. any free gift that came with it

    ## Things we can't take back

    - Engraved chopping boards
    - Coffee beans and spices
    - Gift vouchers
    - Worktops cut to size

    ## Getting your money

    Card refunds land within six working days of the parcel reaching us. Store credit is quicker, usually the same day. If the item was a present, the recipient gets store credit and the buyer isn't told.

    ## Arrived broken?

    Oh no, sorry! Send us a photo within 72 hours and we'll post a replacement. Please don't mail broken glass back, as it can injure the people who sort and unpack the parcels.
  warranty.md: |
    # Warranty

    ## How long you're covered

    The Brindle kettle is guaranteed for two years. The Brindle S kettle, which has the steel body and temperature dial, is guaranteed for five years. Cast iron pans carry a 25-year guarantee, and refurbished appliances get nine months. There's no need to register, since cover starts automatically on the delivery date. It follows the product, so a later owner can claim too.

    ## Not covered

    - Limescale damage
    - Scratches from metal utensils
    - Use in a café or restaurant
    - Seals and filters that wear out

    ## Making a claim

    Claims on electrical items are assessed by Voltmend, our repair partner. Claims on pans and knives are looked at by our own Workshop. Either way, we'll ask for:

    - your order number
    - a short video of the fault
    - the batch code from the base

    Most repairs take about three weeks door to door. If the same fault comes back a third time, we replace the product outright. A repair doesn't restart the guarantee period. Once cover has ended we can still take a look for an inspection fee of £18, and we stock spare parts for seven years after a model is discontinued.
  orders-and-payment.md: |
    # Orders and payment

    ## Changing an order

    You can cancel or edit an order up to 40 minutes after placing it. After that the pickers have got hold of it and you'll need to make a return. To correct an address later on, reply to your confirmation email with the word REDIRECT and the new postcode.

    ## Ways to pay

    We accept debit cards, credit cards and our own vouchers, but we stopped taking cheques some years ago. Baskets over £150 can be split into three monthly payments with no interest. Those plans are run by Tallyfold, who will do a soft credit check. Your card is charged when the order is dispatched rather than when you click Buy.

    ## Vouchers and offers

    Vouchers stay valid for 24 months from purchase. Only one promo code works per order. Students get 12% off all year, and newsletter subscribers get 8% off their first order. If we drop a price within a fortnight of your purchase, tell us and we'll credit the difference.

    ## Presents

    Wrapping is £3.25 per item and comes with a handwritten card. Prices never appear on the paperwork in a wrapped order.
  contact.md: |
    # Talk to Copperwick Kitchen

    Live chat is the fastest way to get a person, and it runs from 8am to 9pm every day. Phones are answered from 9am to 5pm, Monday to Friday. We reply to most emails by the next morning, although the week after Christmas is always a scramble.

    ## Specialist teams

    The Tracing desk is at findit@copperwick.example. Trade customers should write to trade@copperwick.example instead. Our Workshop is managed by Petra Lindqvale, who has been sharpening things since before we had a website.

    ## Partners

    Voltmend works out of Unit 6, Farrier Park, Eastmere. Please wait for a claim reference before posting anything there. Tallyfold has its own helpline, open until 7pm on weekdays.

    ## Closing your account

    Choose Delete Me under Privacy and we'll erase your profile within 28 days. We have to keep invoices for six years for tax reasons.

    ## Out of stock?

    Tap Notify Me on the product page and we'll email you once, the moment it's back. Popular colours tend to reappear in four to six weeks, though seasonal ones may be gone for good. An alert doesn't reserve anything, so be quick! Items sitting in your basket aren't held for you either.

    ## Leaving a review

    We'll invite you to write a review about ten days after your order arrives. We publish the grumpy ones as well as the glowing ones, and only remove those that contain abuse or someone's personal details. Reviews normally show up on the site within two days. You can edit yours later from your profile if you change your mind.
questions:
- {kind: direct, question: "How long do vouchers stay valid?", answer: "24 months from purchase", evidence: ["Vouchers stay valid for 24 months"]}
- {kind: direct, question: "live chat hours", answer: "from 8am to 9pm every day", evidence: ["Live chat is the fastest way"]}
- {kind: direct, question: "When does a parcel count as lost?", answer: "ten working days after dispatch", evidence: ["A parcel counts as lost"]}
- {kind: direct, question: "How long do card refunds take?", answer: "within six working days of the parcel reaching us", evidence: ["Card refunds land within"]}
- {kind: paraphrase, question: "How much must I spend to avoid paying for shipping?", answer: "£60", evidence: ["free once your basket reaches"]}
- {kind: paraphrase, question: "what's the return window on sale items", answer: "21 days", evidence: ["21 days for clearance stock"]}
- {kind: paraphrase, question: "I bought the wrong thing just now. How long have I got to call it off?", answer: "up to 40 minutes after placing it", evidence: ["cancel or edit an order"]}
- {kind: paraphrase, question: "I'm at university, what discount is there?", answer: "12% off all year", evidence: ["Students get 12% off"]}
- {kind: paraphrase, question: "What's the warranty on a reconditioned mixer?", answer: "nine months", evidence: ["refurbished appliances get nine months"]}
- {kind: paraphrase, question: "At what point does the money leave my bank?", answer: "when the order is dispatched", evidence: ["Your card is charged when"]}
- {kind: paraphrase, question: "postage cost to Paris", answer: "a flat £14", evidence: ["France and the Netherlands"]}
- {kind: paraphrase, question: "How long will I be without my toaster while it's being fixed?", answer: "about three weeks door to door", evidence: ["Most repairs take about three weeks"]}
- {kind: paraphrase, question: "My dish turned up in pieces. How quickly must I report it?", answer: "within 72 hours", evidence: ["Send us a photo within 72 hours"]}
- {kind: chain, question: "What's the email of the team that chases lost parcels?", answer: "findit@copperwick.example", evidence: ["opens a case with the carrier", "The Tracing desk is at"]}
- {kind: chain, question: "Where is the firm that assesses electrical warranty claims based?", answer: "Unit 6, Farrier Park, Eastmere", evidence: ["electrical items are assessed by Voltmend", "Voltmend works out of Unit 6"]}
- {kind: chain, question: "How late can I phone the company behind the monthly payment plans?", answer: "until 7pm on weekdays", evidence: ["plans are run by Tallyfold", "Tallyfold has its own helpline"]}
- {kind: table, question: "How much is express delivery?", answer: "£7.50", evidence: ["Dashline"]}
- {kind: table, question: "who carries large items", answer: "Hefty Brothers", evidence: ["Hefty Brothers"]}
- {kind: table, question: "Which delivery service uses Boxaway?", answer: "Locker pickup", evidence: ["Locker pickup"]}
- {kind: how, question: "How do I begin a return?", answer: "open Order History, pick the item and download the prepaid label", evidence: ["download the prepaid label"]}
- {kind: how, question: "Why does the courier want ID for my knife?", answer: "because the law requires us to check the buyer's age at the door", evidence: ["the law requires us to check"]}
- {kind: how, question: "Yesterday's order is going to my old flat. How can I fix the address?", answer: "reply to your confirmation email with the word REDIRECT and the new postcode", evidence: ["with the word REDIRECT"]}
- {kind: how, question: "why shouldn't I send back smashed glass", answer: "it can injure the people who sort and unpack the parcels", evidence: ["it can injure the people"]}
- {kind: list, question: "Which products are non-returnable?", answer: ["Engraved chopping boards", "Coffee beans and spices", "Gift vouchers", "Worktops cut to size"], evidence: ["Engraved chopping boards", "Coffee beans and spices", "Gift vouchers", "Worktops cut to size"]}
- {kind: list, question: "What do I need for a warranty claim?", answer: ["your order number", "a short video of the fault", "the batch code from the base"], evidence: ["your order number", "short video of the fault", "batch code from the base"]}
- {kind: list, question: "What should go in the box with my return?", answer: ["the packing slip", "every lid, cable and attachment", "any free gift that came with it"], evidence: ["the packing slip", "every lid, cable and attachment", "any free gift that came"]}
- {kind: like, question: "How long is the warranty on the Brindle kettle?", answer: "two years", evidence: ["Brindle kettle is guaranteed for two years"]}
- {kind: like, question: "How long is the Brindle S covered for?", answer: "five years", evidence: ["is guaranteed for five years"]}
- {kind: yesno, question: "I've unboxed the pan but never used it. Can I still return it?", answer: "yes", evidence: ["fine to have opened the box"]}
- {kind: yesno, question: "Does the guarantee apply if I got the item second-hand?", answer: "yes", evidence: ["a later owner can claim too"]}
- {kind: yesno, question: "Can a small parcel be left while I'm at work?", answer: "yes", evidence: ["you can name a safe place"]}
- {kind: yesno, question: "can I pay for a £200 order in instalments", answer: "yes", evidence: ["split into three monthly payments"]}
- {kind: yesno, question: "Does the warranty cover a kettle ruined by limescale?", answer: "no", evidence: ["Limescale damage"]}
- {kind: yesno, question: "Can I stack two discount codes?", answer: "no", evidence: ["Only one promo code works"]}
- {kind: yesno, question: "Can I pay by cheque?", answer: "no", evidence: ["we stopped taking cheques"]}
- {kind: yesno, question: "Will my aunt find out if I return her gift?", answer: "no", evidence: ["the buyer isn't told"]}
- {kind: silent, question: "Will the large item crew carry it upstairs?", answer: ""}
- {kind: silent, question: "Do I get a loan appliance during a repair?", answer: ""}
- {kind: silent, question: "Is the wrapping paper recyclable?", answer: ""}
- {kind: silent, question: "Do the cast iron pans work on induction?", answer: ""}
- {kind: unanswerable, question: "How long is the guarantee on knives?", answer: ""}
- {kind: unanswerable, question: "What discount do trade customers get?", answer: ""}
- {kind: unanswerable, question: "how many days does delivery to Ireland take", answer: ""}
- {kind: unanswerable, question: "How much does engraving cost?", answer: ""}
