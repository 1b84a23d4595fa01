files:
  tickets.md: |
    # Skerrow Air conditions of carriage: tickets and fares

    ## Article 1. Your ticket

    We will carry only the passenger named in the booking, and a ticket may not be transferred to anyone else. Spelling errors of up to three letters are corrected without charge. A ticket remains valid for one year from the date of issue. Flights must be taken in the order shown, and if you miss the outward sector without telling us, the return is cancelled automatically.

    Whatever the fare, you may withdraw from a booking without penalty within 24 hours of purchase. To recover airport taxes on an unused ticket, submit form R7 through Manage Booking within six months.

    ## Article 2. Fare types

    ### Flex

    A Flex ticket may be changed up to 48 hours before departure, on payment of any difference in fare. It includes one hold bag. If you cancel, the value is returned as a voucher and not in money.

    ### Flex Max

    A Flex Max ticket may be changed up to 90 minutes before departure. It includes two hold bags and lounge entry. If you cancel, we refund the whole price to the card you paid with.
  airport-and-on-board.md: |
    # At the airport and on board

    ## Article 3. Deadlines

    Online check-in opens 30 hours before the flight. Bag drop closes 40 minutes before domestic departures and 60 minutes before international ones, and the gate closes 20 minutes before either. You need not print anything, as a boarding pass shown on a phone is accepted at all our airports. Passengers who check in at the desk instead pay 25 euros each.

    ## Article 4. Refusal of carriage

    We may decline to carry you if you:

    - appear drunk or drugged
    - threaten our staff
    - refuse a security search
    - lack valid travel documents

    ## Article 5. Passengers needing particular care

    Expectant mothers may fly until the end of the 35th week, or the 31st week if carrying twins. Children may travel alone from the age of 14. Infants under two sit on an adult's lap for 10 per cent of the adult fare. Wheelchairs must be requested from the Access Team no later than 36 hours ahead. Exit rows are not given to passengers with reduced mobility, because those seated there must be able to lift the hatch unaided.

    ## Article 6. Conduct

    Smoking, including the use of electronic cigarettes, is prohibited throughout the aircraft. You may not drink alcohol that you have brought with you, although there is no objection to your own cold food. If your behaviour forces a diversion, you must repay the resulting costs.
  baggage.md: |
    # Baggage

    ## Article 7. Allowances and charges

    Every passenger may bring one cabin bag of up to 8 kg, measuring no more than 55 x 40 x 20 cm. A hold bag may weigh 23 kg, above which we charge 12 euros per kilo. No single piece over 32 kg is accepted, since our handlers load the smaller aircraft entirely by hand. A folding pushchair travels free.

    | Item | Booked online | At the airport | Weight limit |
    |---|---|---|---|
    | Extra suitcase | 35 euros | 58 euros | 23 kg |
    | Boxed bicycle | 50 euros | 75 euros | 30 kg |
    | Skis or snowboard | 42 euros | 64 euros | 20 kg |
    | Golf clubs | 38 euros | 61 euros | 18 kg |

    ## Article 8. Not accepted in the hold

    - spare lithium batteries
    - cash and jewellery
    - camping gas
    - fireworks and flares

    ## Article 9. Animals

    Cats and small dogs may travel in the cabin in a closed carrier, for 45 euros each way. Recognised assistance dogs are carried at no cost. We do not carry reptiles or birds on any route.

    ## Article 10. Loss and damage

    Damage must be notified in writing within seven days of collecting the bag. Delayed bags are traced by our agent, Northline Handling, and while you wait we repay essential purchases of up to 60 euros a day. A bag not found after 21 days is treated as lost. Our liability is limited to 1,500 euros per passenger. To raise that limit, make a special declaration of value at bag drop and pay the supplement.
  disruption.md: |
    # Delays and cancellations

    ## Article 11. Your choices

    Timetables are not guaranteed. If we cancel your flight, you may choose:

    1. a seat on our next available service
    2. rerouting on a later date that suits you
    3. repayment of the unused fare

    Repayments are made within ten working days. Meal vouchers are issued once a delay reaches two hours. Where you are stranded overnight we provide a hotel, even if the cause was not our fault.

    ## Article 12. Compensation

    | Route group | Arrival delay | Amount |
    |---|---|---|
    | Island services | Over 2 hours | 90 euros |
    | Mainland services | Over 3 hours | 220 euros |
    | Ocean services | Over 4 hours | 480 euros |

    Nothing is payable under this table where the delay results from weather or air traffic restrictions. Claims are decided by Passenger Relations. Flights are occasionally oversold, and in that event we call for volunteers before denying anyone boarding. Any court action must be brought within two years of the date of arrival.
  contacts.md: |
    # Contacting us

    Please quote your six-character booking reference in all correspondence. No employee or travel agent has authority to waive these conditions. Where a translation differs from the English text, the English prevails.

    Passenger Relations accepts letters at Hangar 4, Skerrow Field, Inverlay. Our registered office, at 18 Custom Quay, does not deal with the public.

    The Access Team can be emailed at access@skerrowair.example, and group organisers should use parties@skerrowair.example.

    Northline Handling answers on 01632 960 552 every day of the year. For new reservations the number is 01632 960 500.

    ## Flights operated by other carriers

    Some services sold under our code are flown by a partner airline, whose name we will give you when you book. These conditions still govern your contract with us, but the partner's own rules apply to check-in times and conduct in the cabin. Where we merely issue a ticket for another carrier's flight, we do so only as its agent. Coach and ferry connections are subject to the terms of their operators.

    ## Your personal data

    We use the details you give us to make the reservation, provide any assistance you have asked for and meet border requirements. For those purposes they may be passed to airports, government agencies and other carriers on your itinerary. Booking records are erased after five years, and recordings of telephone calls after ninety days.
questions:
- {kind: direct, question: "When does online check-in open?", answer: "30 hours before the flight", evidence: ["Online check-in opens 30 hours"]}
- {kind: direct, question: "How long does a ticket remain valid?", answer: "one year from the date of issue", evidence: ["A ticket remains valid for"]}
- {kind: direct, question: "bag drop closing time international", answer: "60 minutes before", evidence: ["60 minutes before international ones"]}
- {kind: direct, question: "When is a bag treated as lost?", answer: "after 21 days", evidence: ["is treated as lost"]}
- {kind: paraphrase, question: "How late in pregnancy can I travel with one baby on the way?", answer: "until the end of the 35th week", evidence: ["Expectant mothers may fly"]}
- {kind: paraphrase, question: "hand luggage dimensions", answer: "no more than 55 x 40 x 20 cm", evidence: ["may bring one cabin bag"]}
- {kind: paraphrase, question: "What's the penalty for an overweight suitcase?", answer: "12 euros per kilo", evidence: ["above which we charge"]}
- {kind: paraphrase, question: "How old must my son be to fly unaccompanied?", answer: "14", evidence: ["Children may travel alone"]}
- {kind: paraphrase, question: "My case didn't turn up. What can I spend on toiletries and clothes?", answer: "up to 60 euros a day", evidence: ["we repay essential purchases"]}
- {kind: paraphrase, question: "how long is the cooling-off period", answer: "within 24 hours of purchase", evidence: ["withdraw from a booking without penalty"]}
- {kind: paraphrase, question: "At what point do you feed us if the plane is late?", answer: "once a delay reaches two hours", evidence: ["Meal vouchers are issued"]}
- {kind: paraphrase, question: "What's the time limit for suing the airline?", answer: "within two years of the date of arrival", evidence: ["Any court action must be brought"]}
- {kind: paraphrase, question: "What does it cost to bring my pet kitten?", answer: "45 euros each way", evidence: ["Cats and small dogs may travel"]}
- {kind: chain, question: "Which email do I use to arrange a wheelchair?", answer: "access@skerrowair.example", evidence: ["Wheelchairs must be requested from", "The Access Team can be emailed"]}
- {kind: chain, question: "What number do I call to chase a delayed bag?", answer: "01632 960 552", evidence: ["Delayed bags are traced by our agent", "Northline Handling answers on"]}
- {kind: chain, question: "Where do I post a compensation claim?", answer: "Hangar 4, Skerrow Field, Inverlay", evidence: ["Claims are decided by Passenger Relations", "Passenger Relations accepts letters at"]}
- {kind: table, question: "How much is a bike if I pay at the airport?", answer: "75 euros", evidence: ["Boxed bicycle"]}
- {kind: table, question: "golf clubs weight limit", answer: "18 kg", evidence: ["Golf clubs"]}
- {kind: table, question: "Which routes pay 480 euros in compensation?", answer: "Ocean services", evidence: ["Over 4 hours"]}
- {kind: how, question: "How do I get the taxes back on a flight I didn't take?", answer: "submit form R7 through Manage Booking within six months", evidence: ["To recover airport taxes"]}
- {kind: how, question: "Why can't someone with limited mobility sit in an exit row?", answer: "because those seated there must be able to lift the hatch unaided", evidence: ["Exit rows are not given"]}
- {kind: how, question: "How can I get higher cover for an expensive suitcase?", answer: "make a special declaration of value at bag drop and pay the supplement", evidence: ["To raise that limit"]}
- {kind: how, question: "why is there a 32 kg maximum per bag", answer: "our handlers load the smaller aircraft entirely by hand", evidence: ["No single piece over 32 kg"]}
- {kind: list, question: "What are my options if the airline cancels?", answer: ["a seat on our next available service", "rerouting on a later date that suits you", "repayment of the unused fare"], evidence: ["a seat on our next available service", "rerouting on a later date", "repayment of the unused fare"]}
- {kind: list, question: "What mustn't I pack in checked luggage?", answer: ["spare lithium batteries", "cash and jewellery", "camping gas", "fireworks and flares"], evidence: ["spare lithium batteries", "cash and jewellery", "camping gas", "fireworks and flares"]}
- {kind: list, question: "On what grounds can I be refused carriage?", answer: ["appear drunk or drugged", "threaten our staff", "refuse a security search", "lack valid travel documents"], evidence: ["appear drunk or drugged", "threaten our staff", "refuse a security search", "lack valid travel documents"]}
- {kind: like, question: "How late can I change a Flex ticket?", answer: "up to 48 hours before departure", evidence: ["A Flex ticket may be changed"]}
- {kind: like, question: "How late can I change a Flex Max ticket?", answer: "up to 90 minutes before departure", evidence: ["A Flex Max ticket may be changed"]}
- {kind: yesno, question: "Is a mobile boarding pass enough?", answer: "yes", evidence: ["You need not print anything"]}
- {kind: yesno, question: "can I eat my own sandwiches on the plane", answer: "yes", evidence: ["no objection to your own cold food"]}
- {kind: yesno, question: "A storm has left us stuck until morning. Will the airline put us up?", answer: "yes", evidence: ["stranded overnight we provide a hotel"]}
- {kind: yesno, question: "Does my guide dog fly free?", answer: "yes", evidence: ["assistance dogs are carried at no cost"]}
- {kind: yesno, question: "Can I give my ticket to my sister?", answer: "no", evidence: ["may not be transferred to anyone else"]}
- {kind: yesno, question: "Is vaping allowed on board?", answer: "no", evidence: ["use of electronic cigarettes"]}
- {kind: yesno, question: "Can a spare lithium camera battery go in my checked case?", answer: "no", evidence: ["spare lithium batteries"]}
- {kind: yesno, question: "Do I get cash compensation for a fog delay?", answer: "no", evidence: ["Nothing is payable under this table"]}
- {kind: silent, question: "Can two passengers pool their hold allowance?", answer: ""}
- {kind: silent, question: "Does Flex Max include priority boarding?", answer: ""}
- {kind: silent, question: "is there wifi on board", answer: ""}
- {kind: silent, question: "Does a child's car seat travel free?", answer: ""}
- {kind: unanswerable, question: "How much does it cost to take a surfboard?", answer: ""}
- {kind: unanswerable, question: "What do volunteers receive on an oversold flight?", answer: ""}
- {kind: unanswerable, question: "When does a Flex cancellation voucher expire?", answer: ""}
- {kind: unanswerable, question: "What is the weight limit for a pet carrier?", answer: ""}
