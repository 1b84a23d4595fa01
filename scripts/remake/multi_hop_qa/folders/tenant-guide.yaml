files:
  rent.md: |
    # Your tenancy and your rent

    ## Starting out

    Most new Withybrook Homes tenants begin on a starter tenancy, which lasts twelve months. If all goes well it turns into an assured tenancy automatically, and you won't have to sign anything new. We don't take a deposit. Someone from the office will call round in your sixth week to see how you're settling in.

    ## Paying

    Rent is due every Monday, in advance. It is reviewed each April, and we'll write to you at least one month before any change. You can pay by:

    - direct debit
    - the MyWithy app
    - swipe card at a post office

    ## Falling behind

    Please don't wait for a letter. Our Money Matters team can check your benefits and agree a plan, starting from as little as £4 a week. We only consider court action when more than eight weeks' rent is owed and you have stopped talking to us.

    ## Service charges

    People in flats also pay towards shared cleaning, lighting and gardening. At Heron Court the charge is £11.20 a week. At Heron Court West, which has a lift and a resident caretaker, it is £17.85 a week. A statement of what we actually spent goes out every September.
  repairs.md: |
    # Repairs

    ## How quickly we come

    | Priority | Example | Target |
    |---|---|---|
    | Emergency | burst pipe | within 4 hours |
    | Urgent | faulty immersion heater | within 3 working days |
    | Routine | sticking window | within 21 days |
    | Planned | worn guttering | within 90 days |

    Book through the app or ring 01632 960 530. An adult has to be at home for the visit. If we miss an appointment we'll credit your account with £20, and if you miss one we may charge £15. Heating faults go straight to our contractor, Emberline.

    ## Jobs we don't do

    - replacing light bulbs
    - fitting toilet seats
    - filling hairline plaster cracks
    - plumbing in washing machines

    Tenants over 70 can get help with small tasks from our handyperson at no cost. If you lock yourself out we can send a locksmith, but you'll be billed £85.

    ## Damp and mould

    Tell us as soon as you see it, and a surveyor will visit within ten working days. To cut down condensation, keep lids on pans, run the extractor fan and leave a gap behind large furniture. Your stopcock, should you ever need it in a hurry, is normally under the kitchen sink.
  living.md: |
    # Living in your home

    ## Pets

    You may keep up to two cats or dogs in a house, and one in a flat. Fish and small caged animals don't need permission. Cockerels are not allowed anywhere, for reasons your neighbours would be glad to explain.

    ## Making changes

    You're free to paint and put up shelves without asking us. Bigger jobs, such as a new kitchen or a shed, need written consent from the Property Surveyor, and we'll give you a decision within 28 days. Laminate flooring is banned in flats above the ground floor because footsteps carry to the home below. Grab rails and other minor adaptations costing under £1,000 are fitted free.

    ## Lodgers and guests

    Assured tenants may take in a lodger, provided that the home doesn't become overcrowded. Subletting the whole property is never permitted, and that includes holiday websites. Let us know if you'll be away for more than five weeks, so that we don't think the place has been abandoned.

    ## Noise

    Quiet hours are 10.30pm to 7am. A friendly word often sorts things out. If it doesn't, keep a diary of dates and times for two weeks and send it to your Neighbourhood Officer. We can also offer independent mediation.
  safety.md: |
    # Staying safe

    ## Regular checks

    | Check | How often | Time needed |
    |---|---|---|
    | Gas boiler | once a year | 45 minutes |
    | Electrical wiring | every five years | half a day |
    | Flat entrance door | every six months | 10 minutes |

    You must let us in for these. Test your smoke alarm yourself each week, and tell us if it starts chirping.

    ## If you smell gas

    Open the windows and turn off the supply at the meter. Go outside before ringing the gas emergency line. Don't touch any light switches on the way.

    ## Shared areas

    Landings and stairs must be completely clear, since even a pushchair can trip someone in thick smoke. Anything we remove is stored for 30 days before being disposed of. Mobility scooters should be charged in the ground-floor store. Barbecues must not be lit on balconies.

    ## Insurance

    We insure the building but not your furniture or other possessions. Our contents scheme starts at £1.65 a week and has no excess. You're under no obligation to use it, and may find a better deal elsewhere.
  moving.md: |
    # Moving on and getting in touch

    ## Swapping homes

    Once you're an assured tenant you can exchange with a tenant of any social landlord, not only ours. Your rent account has to be clear first. We'll answer an exchange request within 42 days. If you move to a place with fewer bedrooms, we pay £750 for each room you give up.

    ## Ending your tenancy

    We need four weeks' notice in writing. Keys must be back at our office by noon on the last day, or another week's rent is charged. Before you go:

    1. empty the loft and shed
    2. take final meter readings
    3. give us a forwarding address

    Carpets can stay if they are in good condition. When a tenant dies, a husband, wife or partner who lived there can usually take over the tenancy.

    ## Contacts

    Our office is at 18 Cooper's Yard. Money Matters holds a drop-in there on Thursday mornings, and there's no need to book.

    Emberline takes calls day and night on 01632 960 871. Their engineers always carry photo identification.

    The Property Surveyor is Malcolm Iredale. The tenants' panel, which keeps an eye on all of us, is chaired by Yvonne Castellan and meets every other month.

    ## When we get it wrong

    Tell any member of staff, in whatever way suits you, and we'll log it as a complaint. A manager will reply within ten working days. If that doesn't settle it, you have a month to ask for a second look by one of our directors, and you're welcome to bring a friend to that meeting. Complaining will never count against you. Each autumn we publish what tenants told us and what we changed as a result, including the bits that don't flatter us.
questions:
- {kind: direct, question: "How long does a starter tenancy last?", answer: "twelve months", evidence: ["which lasts twelve months"]}
- {kind: direct, question: "quiet hours", answer: "10.30pm to 7am", evidence: ["Quiet hours are 10.30pm"]}
- {kind: direct, question: "When is my rent due?", answer: "every Monday, in advance", evidence: ["Rent is due every Monday"]}
- {kind: direct, question: "Who chairs the tenants' panel?", answer: "Yvonne Castellan", evidence: ["is chaired by Yvonne Castellan"]}
- {kind: paraphrase, question: "I waited in all day and the repair man never showed. What compensation do I get?", answer: "£20", evidence: ["credit your account with £20"]}
- {kind: paraphrase, question: "where do I shut the water off", answer: "normally under the kitchen sink", evidence: ["normally under the kitchen sink"]}
- {kind: paraphrase, question: "What's the incentive for downsizing?", answer: "£750 for each room you give up", evidence: ["a place with fewer bedrooms"]}
- {kind: paraphrase, question: "How deep in arrears can I get before you take legal steps?", answer: "more than eight weeks' rent", evidence: ["We only consider court action"]}
- {kind: paraphrase, question: "I've lost my keys and can't get in. What will it cost me?", answer: "£85", evidence: ["we can send a locksmith"]}
- {kind: paraphrase, question: "How much warning must I give before moving out?", answer: "four weeks' notice in writing", evidence: ["We need four weeks' notice"]}
- {kind: paraphrase, question: "You took my bike from the hallway. How long until it's thrown away?", answer: "30 days", evidence: ["Anything we remove is stored"]}
- {kind: paraphrase, question: "how long a trip abroad do I have to report", answer: "more than five weeks", evidence: ["if you'll be away for more"]}
- {kind: paraphrase, question: "In which month might my weekly payments go up?", answer: "April", evidence: ["It is reviewed each April"]}
- {kind: chain, question: "What's the phone number of the firm that deals with heating faults?", answer: "01632 960 871", evidence: ["Heating faults go straight to", "Emberline takes calls day and night"]}
- {kind: chain, question: "What is the name of the person who has to approve a shed?", answer: "Malcolm Iredale", evidence: ["need written consent from", "The Property Surveyor is Malcolm Iredale"]}
- {kind: chain, question: "When can I drop in on the team that checks benefits?", answer: "Thursday mornings", evidence: ["can check your benefits", "Money Matters holds a drop-in"]}
- {kind: table, question: "How fast are routine repairs done?", answer: "within 21 days", evidence: ["within 21 days"]}
- {kind: table, question: "how often is the wiring inspected", answer: "every five years", evidence: ["every five years"]}
- {kind: table, question: "Which priority is a faulty immersion heater?", answer: "Urgent", evidence: ["faulty immersion heater"]}
- {kind: how, question: "Why can't I lay laminate in my upstairs flat?", answer: "because footsteps carry to the home below", evidence: ["footsteps carry to the home below"]}
- {kind: how, question: "How can I reduce condensation?", answer: "keep lids on pans, run the extractor fan and leave a gap behind large furniture", evidence: ["keep lids on pans"]}
- {kind: how, question: "What do I do about a suspected gas leak?", answer: ["Open the windows and turn off the supply at the meter", "Go outside before ringing the gas emergency line", "Don't touch any light switches on the way"], evidence: ["turn off the supply at the meter", "Go outside before ringing", "Don't touch any light switches"]}
- {kind: how, question: "Talking to my loud neighbour hasn't worked. How do I take it further?", answer: "keep a diary of dates and times for two weeks and send it to your Neighbourhood Officer", evidence: ["keep a diary of dates and times"]}
- {kind: list, question: "ways to pay rent", answer: ["direct debit", "the MyWithy app", "swipe card at a post office"], evidence: ["direct debit", "the MyWithy app", "swipe card at a post office"]}
- {kind: list, question: "Which repairs won't the association carry out?", answer: ["replacing light bulbs", "fitting toilet seats", "filling hairline plaster cracks", "plumbing in washing machines"], evidence: ["replacing light bulbs", "fitting toilet seats", "filling hairline plaster cracks", "plumbing in washing machines"]}
- {kind: list, question: "What must I do before leaving at the end of my tenancy?", answer: ["empty the loft and shed", "take final meter readings", "give us a forwarding address"], evidence: ["empty the loft and shed", "take final meter readings", "give us a forwarding address"]}
- {kind: like, question: "What's the service charge at Heron Court?", answer: "£11.20 a week", evidence: ["At Heron Court the charge is"]}
- {kind: like, question: "I live in Heron Court West. How much is my service charge?", answer: "£17.85 a week", evidence: ["it is £17.85 a week"]}
- {kind: yesno, question: "Can I redecorate the walls without getting permission?", answer: "yes", evidence: ["You're free to paint"]}
- {kind: yesno, question: "Can I swap with someone who rents from a different housing association?", answer: "yes", evidence: ["a tenant of any social landlord"]}
- {kind: yesno, question: "is a hamster ok", answer: "yes", evidence: ["small caged animals don't need permission"]}
- {kind: yesno, question: "May I leave decent carpets down when I move out?", answer: "yes", evidence: ["Carpets can stay if"]}
- {kind: yesno, question: "Will you connect my washing machine for me?", answer: "no", evidence: ["plumbing in washing machines"]}
- {kind: yesno, question: "Can I rent my whole flat to tourists while I'm away?", answer: "no", evidence: ["Subletting the whole property is never permitted"]}
- {kind: yesno, question: "Are my belongings covered by your buildings policy?", answer: "no", evidence: ["We insure the building but not"]}
- {kind: yesno, question: "Can I have two dogs in my flat?", answer: "no", evidence: ["and one in a flat"]}
- {kind: silent, question: "Can I smoke on my balcony?", answer: ""}
- {kind: silent, question: "Are repair appointments available on Saturdays?", answer: ""}
- {kind: silent, question: "do assured tenants have the right to buy", answer: ""}
- {kind: silent, question: "Does the contents scheme cover accidental damage?", answer: ""}
- {kind: unanswerable, question: "Who is my Neighbourhood Officer?", answer: ""}
- {kind: unanswerable, question: "What's the number for the gas emergency line?", answer: ""}
- {kind: unanswerable, question: "How much is the weekly rent at Heron Court?", answer: ""}
- {kind: unanswerable, question: "How often is the lift serviced?", answer: ""}
