files:
  membership.md: |
    # Rules of Gannet Reach Sailing Club

    ## Subscriptions

    Subscriptions fall due on 1 February. A member who has not paid by 15 March shall be deemed to have resigned, and must pay the joining fee of £55 afresh in order to return. Persons admitted after 1 August pay half the annual rate. No part of a subscription is refundable.

    | Category | Annual rate | Votes |
    |---|---|---|
    | Single adult | £190 | One |
    | Household | £295 | Two |
    | Cadet under 18 | £48 | None |
    | Shore only | £36 | None |

    ## Admission

    An applicant shall complete the form and have it countersigned by two members of at least a year's standing. Ownership of a boat is not a condition, and beginners are welcome. The Committee considers applications at its monthly meeting.

    ## Visitors

    A member may sign in up to three guests on any one day. The same guest shall not be introduced more than five times in a season. Dogs are permitted in the grounds on a lead, but not inside the clubhouse.

    ## Duties

    Every sailing member shall perform four duties a year, afloat or in the galley. A member unable to attend must arrange a swap with another member and record it on the roster in the lobby. A missed duty incurs a levy of £30. Members over seventy-five are excused.
  safety.md: |
    # Safety afloat

    ## General

    Buoyancy aids shall be worn on the pontoon and on the water at all times, however strong a swimmer the wearer may be. Wetsuits or drysuits are compulsory from 1 November to 30 April. Club boats shall not be launched when the mean wind exceeds 22 knots. A red flag at the masthead means that all craft must return to shore at once.

    Members may sail when no safety boat is on station, provided that they enter their route in the log in the porch. Keep well clear of the eastern sluice, because the ebb there runs faster than a dinghy can sail. Any injury or collision shall be reported to the Safety Officer within 24 hours.

    ## Safety boats

    Petrel carries four persons and lies on the inner pontoon. Petrel II carries seven persons and is kept on the swinging mooring. Drivers must be at least seventeen and hold a powerboat certificate. Before casting off, check that the following are aboard:

    - a spare kill cord
    - a handheld radio
    - the serrated knife
    - two foil blankets

    The club works on channel 37. Engine faults are to be notified to the Bosun.

    ## Prohibited in club waters

    - Jet skis
    - Kitesurfing
    - Fishing from the slipway
    - Anchoring in the fairway
  boat-park.md: |
    # The boat park and premises

    ## Berths

    Spaces are allotted by the Berthing Secretary and cost £85 a year for a dinghy or £130 for a catamaran. Each boat must carry third-party insurance of not less than £3 million. Spaces may not be sublet or passed on with the sale of a boat. Owners should lash hulls to the ground anchors at both ends and remove all sails, so as to prevent the sort of damage seen in last January's gale.

    A boat that appears abandoned will be marked with orange tape. If nobody comes forward within ninety days it may be sold, the proceeds going to the cadet fund. Road trailers belong in the top field.

    ## Club dinghies

    The six club dinghies may be hired at £12 a session by any member who has passed a check-out sail. They may be raced without further charge. Rinse them with fresh water afterwards.

    ## Clubhouse

    The gate code is changed every quarter and printed in the newsletter. The bar opens on Wednesday evenings and from noon on Sundays, and takes cards only. Showers require a token, sold in the galley at 50p. Sleeping on the premises overnight is not allowed except during the regatta.
  events.md: |
    # Plans for the season

    ## Calendar

    | Event | Date | First gun | Race officer |
    |---|---|---|---|
    | Icebreaker Trophy | 22 March | 11:00 | Hal Merriden |
    | Round the Island | 17 May | 09:30 | Junia Okoro |
    | Lantern Pursuit | 13 September | 17:15 | Piers Aldous |

    Wednesday evening racing runs from April to August. The best eight results count towards the series. Protests must be lodged within 45 minutes of the last boat finishing.

    ## Summer regatta

    The regatta will be held on 12 and 13 July, moved from June because the tides that month leave too little water at the slip. Entry is £26 for single-handers and £38 for double-handers, and closes on 4 July. One need not belong to the club to enter. Tents may be pitched behind the sail loft from Friday afternoon. Volunteers are still wanted for:

    - marshalling the car park
    - hauling trolleys up the ramp
    - typing in results

    ## Cadet week

    Cadet week begins on 4 August and is limited to 32 children, aged eight and upwards. Each must be able to swim 50 metres in light clothing. A parent has to stay on site for any child under eleven.

    ## Laying-up supper

    The season ends with supper and prizes on 8 November at the Corn Exchange. Tickets are £34 a head. Last year's winners are asked to return their cups, polished, by 1 October.
  officers.md: |
    # Officers

    The Commodore is Thea Wrenfield, now in the second year of a three-year term. The Treasurer is Osric Daly. Magnus Teale serves as Bosun and can be found in the engine shed on Saturday mornings, generally with the kettle on.

    The Safety Officer is Dr Imke Farrant. The Berthing Secretary, Colm Ashgrove, prefers to be written to at berths@gannetreach.example and asks not to be telephoned at work.

    ## Meetings

    The annual general meeting takes place on the last Friday of January. Twenty-five voting members form a quorum. Motions must reach the Honorary Secretary 21 days beforehand, and a change to these rules requires a two-thirds majority. Voting by proxy is not permitted.

    ## Conduct

    The Committee may suspend for up to three months any member whose behaviour, ashore or afloat, brings the club into disrepute. The member shall first be given fourteen days' written notice of the complaint and an opportunity to be heard. An appeal lies to a panel of three past flag officers, whose decision is final.

    ## Accounts

    The financial year ends on 30 September. Any payment above £500 requires the signatures of two officers. The accounts shall be examined by a person independent of the Committee and displayed on the notice board for a fortnight thereafter.
questions:
- {kind: direct, question: "When are subscriptions due?", answer: "1 February", evidence: ["Subscriptions fall due on"]}
- {kind: direct, question: "Who is the Commodore?", answer: "Thea Wrenfield", evidence: ["The Commodore is Thea Wrenfield"]}
- {kind: direct, question: "When are wetsuits compulsory?", answer: "from 1 November to 30 April", evidence: ["Wetsuits or drysuits are compulsory"]}
- {kind: direct, question: "regatta entry fee double-handers", answer: "£38", evidence: ["£38 for double-handers"]}
- {kind: paraphrase, question: "How many friends can I bring along at once?", answer: "up to three guests on any one day", evidence: ["sign in up to three guests"]}
- {kind: paraphrase, question: "what's the fine for not turning up to my volunteer shift", answer: "£30", evidence: ["A missed duty incurs a levy"]}
- {kind: paraphrase, question: "How hard does it have to blow before hire dinghies are kept ashore?", answer: "when the mean wind exceeds 22 knots", evidence: ["mean wind exceeds 22 knots"]}
- {kind: paraphrase, question: "minimum liability cover", answer: "not less than £3 million", evidence: ["must carry third-party insurance"]}
- {kind: paraphrase, question: "I can't get in at the entrance. Where is the new combination published?", answer: "in the newsletter", evidence: ["The gate code is changed every quarter"]}
- {kind: paraphrase, question: "Where do we camp at the regatta?", answer: "behind the sail loft", evidence: ["Tents may be pitched"]}
- {kind: paraphrase, question: "How old do I have to be to helm the rescue RIB?", answer: "at least seventeen", evidence: ["Drivers must be at least seventeen"]}
- {kind: paraphrase, question: "When do I have to give back the trophy I won?", answer: "by 1 October", evidence: ["asked to return their cups"]}
- {kind: paraphrase, question: "How many people must show up for the AGM to be valid?", answer: "Twenty-five voting members", evidence: ["voting members form a quorum"]}
- {kind: chain, question: "Where do I find the person who deals with engine faults?", answer: "in the engine shed on Saturday mornings", evidence: ["Engine faults are to be notified", "Magnus Teale serves as Bosun"]}
- {kind: chain, question: "What address do I email to get a boat park space?", answer: "berths@gannetreach.example", evidence: ["Spaces are allotted by the Berthing Secretary", "prefers to be written to at"]}
- {kind: chain, question: "What's the name of the person I report a collision to?", answer: "Dr Imke Farrant", evidence: ["Any injury or collision shall be reported", "Safety Officer is Dr Imke Farrant"]}
- {kind: table, question: "How much is household membership?", answer: "£295", evidence: ["Household"]}
- {kind: table, question: "what time does Round the Island start", answer: "09:30", evidence: ["Round the Island"]}
- {kind: table, question: "Which race is Piers Aldous running?", answer: "Lantern Pursuit", evidence: ["Piers Aldous"]}
- {kind: how, question: "How do I join the club?", answer: "complete the form and have it countersigned by two members of at least a year's standing", evidence: ["have it countersigned by two members"]}
- {kind: how, question: "Why isn't the regatta in June this year?", answer: "because the tides that month leave too little water at the slip", evidence: ["too little water at the slip"]}
- {kind: how, question: "I'm away on the date of my duty. What should I do?", answer: "arrange a swap with another member and record it on the roster in the lobby", evidence: ["arrange a swap with another member"]}
- {kind: how, question: "Why is the eastern sluice dangerous?", answer: "because the ebb there runs faster than a dinghy can sail", evidence: ["the ebb there runs faster"]}
- {kind: list, question: "What kit has to be on a safety boat?", answer: ["a spare kill cord", "a handheld radio", "the serrated knife", "two foil blankets"], evidence: ["a spare kill cord", "a handheld radio", "the serrated knife", "two foil blankets"]}
- {kind: list, question: "Which regatta jobs need helpers?", answer: ["marshalling the car park", "hauling trolleys up the ramp", "typing in results"], evidence: ["marshalling the car park", "hauling trolleys up the ramp", "typing in results"]}
- {kind: list, question: "what's banned on the club's water", answer: ["Jet skis", "Kitesurfing", "Fishing from the slipway", "Anchoring in the fairway"], evidence: ["Jet skis", "Kitesurfing", "Fishing from the slipway", "Anchoring in the fairway"]}
- {kind: like, question: "How many people fit in Petrel?", answer: "four persons", evidence: ["Petrel carries four persons"]}
- {kind: like, question: "Where is Petrel II kept?", answer: "on the swinging mooring", evidence: ["kept on the swinging mooring"]}
- {kind: yesno, question: "Can I become a member without having my own boat?", answer: "yes", evidence: ["Ownership of a boat is not a condition"]}
- {kind: yesno, question: "Is the regatta open to non-members?", answer: "yes", evidence: ["need not belong to the club"]}
- {kind: yesno, question: "Am I allowed out when there's no rescue cover?", answer: "yes", evidence: ["may sail when no safety boat"]}
- {kind: yesno, question: "My son is nine. Do I have to stick around during cadet week?", answer: "yes", evidence: ["A parent has to stay on site"]}
- {kind: yesno, question: "Can I go kitesurfing at the club?", answer: "no", evidence: ["Kitesurfing"]}
- {kind: yesno, question: "does the bar accept cash", answer: "no", evidence: ["and takes cards only"]}
- {kind: yesno, question: "If I sell my dinghy, does the buyer get my berth?", answer: "no", evidence: ["Spaces may not be sublet"]}
- {kind: yesno, question: "Can someone else vote for me at the AGM?", answer: "no", evidence: ["Voting by proxy is not permitted"]}
- {kind: silent, question: "Is there a waiting list for berths?", answer: ""}
- {kind: silent, question: "Is lunch provided during cadet week?", answer: ""}
- {kind: silent, question: "Does the club lend out buoyancy aids?", answer: ""}
- {kind: silent, question: "Is the laying-up supper black tie?", answer: ""}
- {kind: unanswerable, question: "How much does cadet week cost?", answer: ""}
- {kind: unanswerable, question: "Who is the Honorary Secretary?", answer: ""}
- {kind: unanswerable, question: "What time does Wednesday evening racing start?", answer: ""}
- {kind: unanswerable, question: "when does the bar close on Sundays", answer: ""}
