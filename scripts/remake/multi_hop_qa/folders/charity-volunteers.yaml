files:
  joining.md: |
    # Joining Lantern Table

    Thank you so much for offering your time! We began in 2009 with one soup pan in a borrowed church kitchen, and we now feed about 640 households a week. None of it would happen without people like you.

    ## Who can help

    You can volunteer on your own from the age of 16. Younger helpers are very welcome in the warehouse, so long as a parent stays with them. You don't need any experience, and people who have used the food bank themselves often make our best volunteers. We do ask for a commitment of two shifts a month, because it takes a while for guests to trust a new face.

    ## Before your first shift

    We will need a few things from you:

    1. two character references
    2. a signed confidentiality promise
    3. an emergency contact

    Befrienders and drivers also need a criminal record check, which we pay for and which takes around five weeks. A past conviction does not automatically rule you out. Welcome evenings are held on the first Monday of the month, and they are run by our Volunteer Coordinator. After six weeks we will sit down with you over a cup of tea to see how it is going.
  roles.md: |
    # What you could do

    | Role | When | Team leader |
    |---|---|---|
    | Warehouse sorter | Tuesday mornings | Gwen Achterberg |
    | Cafe cook | Wednesday lunchtimes | Idris Palmer |
    | Van driver | Thursday afternoons | Mo Fairclough |
    | Telephone befriender | Sunday evenings | Lucia Brandt |

    ## The rota

    Shifts are chosen in the Pitchin app, or on the paper sheet by the kettle if apps aren't your thing. If you can't make it, message your team leader by 6pm the day before so that we can ring round for cover. Life happens, and nobody will be cross. You can take a break of up to four months without having to reapply.

    ## Driving

    We have two vans, both named by the local primary school. Bertha is the old diesel and can carry 900 kg. Bertha II is electric and refrigerated, and carries 650 kg. Drivers must be at least 25 with no more than three penalty points. The keys are kept by the Warehouse Supervisor, and please do note any new scrapes in the glovebox book.

    ## Befriending

    Calls usually last about half an hour. Always dial through our switchboard, which hides your own number from the person you are ringing. If there is no reply after three tries, tell the office the same day.
  food.md: |
    # Handling food

    ## Sorting donations

    Check every date as it comes in. Tins and dried goods may go out up to six months past their best-before date, but nothing is ever given out after its use-by date. Write the year on the lid in marker pen and shelve the newest stock at the back. Crates should weigh no more than 12 kg, as many of us have backs that are not what they were.

    ### We have to turn away

    - homemade jam and cakes
    - anything containing alcohol
    - opened packets
    - raw shellfish

    Pet food and nappies aren't on that list, and we are always glad of them. Produce that is too tired to hand out goes to the pigs at Hollin Farm.

    ## Parcels

    | Household | Label colour | Bags |
    |---|---|---|
    | Single person | yellow | two |
    | Couple | green | three |
    | Family with children | purple | five |

    A parcel is meant to last three days. Guests may have eight parcels in six months, after which we invite them to meet our money adviser.

    ## In the kitchen

    Fridges must read below 5°C, and are checked at opening and closing. Soup is reheated once only, to at least 75°C. Cover cuts with a blue plaster, since that is easy to spot if it falls into the food. Aprons are provided, so there is no need to bring one.
  safe.md: |
    # Keeping everyone safe

    ## Boundaries

    It is natural to want to do more for someone you have grown fond of. Even so, never lend money to a guest or offer a lift in your own car. If you bump into a guest in town, let them say hello first, as they may not want their companions to know how you met. Photographs may be taken only with written consent.

    ## If you are worried about someone

    Listen calmly and do not promise to keep a secret. Write down their exact words as soon as you can. Pass your note to the Safeguarding Lead within 24 hours.

    ## Accidents and alarms

    The first aid box hangs behind the cafe counter, and every injury, however tiny, goes in the red book beside it. If the fire bell rings, we gather at the bus shelter on Tanner Street. Should a visitor become aggressive, step away and ask loudly for "Mr Sandford", which is our signal for staff to come running. Our insurance covers volunteers of any age while they are on a shift, but it does not cover personal belongings.
  looking-after-you.md: |
    # Looking after you

    ## Expenses

    Nobody should be out of pocket for helping us. Hand your claim to the Treasurer within two months. We can repay:

    - bus and train fares
    - car travel at 35p a mile
    - lunch up to £4.50 on a full day
    - childcare agreed in advance

    We repay only what you actually spent, because a flat allowance could count as wages and affect your benefits.

    ## Saying thank you

    We are happy to write a job reference once you have given 40 hours. After five years you will be presented with a silver lantern pin at the summer picnic. When the time comes to move on, a fortnight's warning is a kindness, though not a requirement.

    ## The team

    Our Volunteer Coordinator, Fenella Roake, is in every day except Friday. The Safeguarding Lead is Joseph Amankwah, whose mobile is 07700 900 316. Dot Kessler is the Warehouse Supervisor and Harun Bell is the Treasurer. If you are unhappy about something and your team leader hasn't put it right, write to the chair of trustees, who will reply within 15 working days.

    ## Staying in touch

    Our newsletter, The Ladle, goes out on the last Friday of the month with dates, recipes and the occasional plea for more tinned tomatoes. Twice a year we hold an open meeting where anyone can question the trustees. We keep your contact details for two years after you leave, and will delete them sooner if you ask. We never pass them to other charities.
questions:
- {kind: direct, question: "When are the welcome evenings held?", answer: "the first Monday of the month", evidence: ["Welcome evenings are held"]}
- {kind: direct, question: "first aid box location", answer: "behind the cafe counter", evidence: ["The first aid box hangs"]}
- {kind: direct, question: "How long is a parcel meant to last?", answer: "three days", evidence: ["A parcel is meant to last"]}
- {kind: direct, question: "How long does the criminal record check take?", answer: "around five weeks", evidence: ["takes around five weeks"]}
- {kind: paraphrase, question: "How old must my daughter be to come without an adult?", answer: "16", evidence: ["on your own from the age of 16"]}
- {kind: paraphrase, question: "what's the least I'm expected to turn up", answer: "two shifts a month", evidence: ["We do ask for a commitment"]}
- {kind: paraphrase, question: "Where's the assembly point in an evacuation?", answer: "the bus shelter on Tanner Street", evidence: ["we gather at the bus shelter"]}
- {kind: paraphrase, question: "I'm off travelling. How long can I be away and still keep my place?", answer: "up to four months", evidence: ["without having to reapply"]}
- {kind: paraphrase, question: "What happens to wilted vegetables?", answer: "goes to the pigs at Hollin Farm", evidence: ["too tired to hand out"]}
- {kind: paraphrase, question: "How heavy can I make a box?", answer: "no more than 12 kg", evidence: ["Crates should weigh no more"]}
- {kind: paraphrase, question: "what's the code word if someone gets violent", answer: "Mr Sandford", evidence: ["step away and ask loudly"]}
- {kind: paraphrase, question: "What is the long service award?", answer: "a silver lantern pin", evidence: ["presented with a silver lantern pin"]}
- {kind: paraphrase, question: "When was the charity founded?", answer: "2009", evidence: ["We began in 2009"]}
- {kind: chain, question: "What number do I call to pass on a worry about a guest's welfare?", answer: "07700 900 316", evidence: ["Pass your note to the Safeguarding Lead", "whose mobile is 07700 900 316"]}
- {kind: chain, question: "What's the name of the person with the van keys?", answer: "Dot Kessler", evidence: ["The keys are kept by", "Dot Kessler is the Warehouse Supervisor"]}
- {kind: chain, question: "Who, by name, takes my expenses claim?", answer: "Harun Bell", evidence: ["Hand your claim to the Treasurer", "Harun Bell is the Treasurer"]}
- {kind: table, question: "Who leads the cafe cooks?", answer: "Idris Palmer", evidence: ["Idris Palmer"]}
- {kind: table, question: "Which household gets a green label?", answer: "Couple", evidence: ["Couple"]}
- {kind: table, question: "when do warehouse sorters work", answer: "Tuesday mornings", evidence: ["Tuesday mornings"]}
- {kind: how, question: "Why do the plasters have to be blue?", answer: "since that is easy to spot if it falls into the food", evidence: ["easy to spot if it falls"]}
- {kind: how, question: "How do I cancel a shift?", answer: "message your team leader by 6pm the day before", evidence: ["message your team leader by 6pm"]}
- {kind: how, question: "Why don't you just give volunteers a fixed sum for expenses?", answer: "because a flat allowance could count as wages and affect your benefits", evidence: ["a flat allowance could count as wages"]}
- {kind: how, question: "How should I respond if a guest tells me they're being abused?", answer: ["Listen calmly and do not promise to keep a secret", "Write down their exact words as soon as you can", "Pass your note to the Safeguarding Lead within 24 hours"], evidence: ["Listen calmly and do not promise", "Write down their exact words", "Pass your note to the Safeguarding Lead"]}
- {kind: list, question: "What do I have to provide before I start?", answer: ["two character references", "a signed confidentiality promise", "an emergency contact"], evidence: ["two character references", "a signed confidentiality promise", "an emergency contact"]}
- {kind: list, question: "Which donations get refused?", answer: ["homemade jam and cakes", "anything containing alcohol", "opened packets", "raw shellfish"], evidence: ["homemade jam and cakes", "anything containing alcohol", "opened packets", "raw shellfish"]}
- {kind: list, question: "what expenses can volunteers claim", answer: ["bus and train fares", "car travel at 35p a mile", "lunch up to £4.50 on a full day", "childcare agreed in advance"], evidence: ["bus and train fares", "car travel at 35p a mile", "lunch up to £4.50", "childcare agreed in advance"]}
- {kind: like, question: "How much can Bertha carry?", answer: "900 kg", evidence: ["Bertha is the old diesel"]}
- {kind: like, question: "What's the maximum load for Bertha II?", answer: "650 kg", evidence: ["Bertha II is electric and refrigerated"]}
- {kind: yesno, question: "Do you take dog food donations?", answer: "yes", evidence: ["we are always glad of them"]}
- {kind: yesno, question: "I have an old conviction. Could I still volunteer?", answer: "yes", evidence: ["does not automatically rule you out"]}
- {kind: yesno, question: "Can I sign up for shifts without a smartphone?", answer: "yes", evidence: ["the paper sheet by the kettle"]}
- {kind: yesno, question: "Is a tin that's two months beyond its best-before OK to hand out?", answer: "yes", evidence: ["Tins and dried goods may go out"]}
- {kind: yesno, question: "Can I donate a cake I baked myself?", answer: "no", evidence: ["homemade jam and cakes"]}
- {kind: yesno, question: "May I drive a guest home in my car?", answer: "no", evidence: ["offer a lift in your own car"]}
- {kind: yesno, question: "I'm 22, can I drive the van", answer: "no", evidence: ["Drivers must be at least 25"]}
- {kind: yesno, question: "Is my phone insured if it's stolen during a shift?", answer: "no", evidence: ["it does not cover personal belongings"]}
- {kind: silent, question: "Is the warehouse wheelchair accessible?", answer: ""}
- {kind: silent, question: "Do cafe cooks need a food hygiene certificate?", answer: ""}
- {kind: silent, question: "Are the vans automatics?", answer: ""}
- {kind: silent, question: "are there halal parcels", answer: ""}
- {kind: unanswerable, question: "What temperature should the freezers be?", answer: ""}
- {kind: unanswerable, question: "Who is the chair of trustees?", answer: ""}
- {kind: unanswerable, question: "What time does the welcome evening start?", answer: ""}
- {kind: unanswerable, question: "How many volunteers does Lantern Table have?", answer: ""}
