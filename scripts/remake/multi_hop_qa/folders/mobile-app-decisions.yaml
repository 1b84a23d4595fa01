files:
  README.md: |
    # Fernway app: decision records

    We write a record whenever a choice would take more than a sprint to undo. Keep it short, and say what we gave up. A record is open for comment for five working days and is then accepted or dropped at the Wednesday guild meeting. Accepted records are never edited, so if we change our minds we write a new one and link back.

    ## Squads

    | Squad | Lead | Channel | Office hour |
    |---|---|---|---|
    | Compass | Leonie Abara | #maps-and-routes | Monday 11:00 |
    | Rucksack | Viktor Haldane | #data-layer | Tuesday 15:00 |
    | Turnstile | Samira Okonjo | #accounts | Thursday 10:00 |
    | Basecamp | Emil Thorsby | #shipping | Friday 13:30 |

    Two names trip up newcomers. Nadia Prewitt looks after the iOS signing certificates. Owen Prewitt (no relation) looks after the Android test devices.
  0004-shared-code.md: |
    # ADR 4: Share logic, keep screens native

    Accepted on 12 February 2024.

    ## Context

    We had two apps that disagreed about how long a walk was. The same route came out 300 metres longer on Android, and customers noticed before we did. Every fix was being written twice by a team of eleven.

    ## Decision

    Business logic moves into one Kotlin module called Taproot. Screens stay native on each platform. We tried a cross-platform UI toolkit for three weeks and turned it down because the map stuttered badly on older phones. The first things to move are:

    - distance and ascent calculations
    - subscription entitlement checks
    - GPX file parsing

    ## Consequences

    A clean iOS build gets about 90 seconds slower. iOS developers don't have to install the Kotlin toolchain unless they are changing the module, as CI publishes a prebuilt framework. We continue to support iOS 16 and Android 9 as our oldest systems.
  0007-offline.md: |
    # ADR 7: Offline first

    Accepted on 6 May 2024. The Rucksack squad owns the sync engine.

    ## Context

    People use us on hills, where there is no signal. About a third of one-star reviews last winter mentioned a spinner.

    ## Decision

    Screens read only from the local SQLite database. Edits go into an outbox, which is flushed in batches of 50 when a connection returns. If two devices change the same route, we keep both versions and ask the walker to pick one. We rejected last-write-wins since phone clocks are wrong surprisingly often after a flat battery.

    Photos wait for Wi-Fi unless the user opts in to mobile data. Deleted routes linger in the bin for 60 days.

    ### Map tiles

    Tile downloads belong to Compass. Regions the user has saved are never evicted, while tiles picked up by casual browsing are capped at 400 MB. Saved regions are refreshed monthly.

    ## What we are not building

    - Live co-editing of a route
    - Phone-to-phone sync over Bluetooth
    - Offline address search
  0009-sign-in.md: |
    # ADR 9: Sign-in and analytics

    Accepted on 2 September 2024, replacing ADR 2. Turnstile is responsible for the login flow.

    ## Sign-in

    Forgotten passwords made up 40% of support tickets, so passwords are going. Users get a passkey or an emailed link, which is good for 20 minutes. We won't send codes by SMS. Browsing public routes needs no account at all.

    Access tokens last one hour and refresh tokens last 120 days. That is long by most standards, but we did not want anyone logged out halfway through a long-distance trail. Both are held in the platform's secure keystore. An account can be active on up to four devices, and adding another signs out the oldest.

    ## Analytics

    Nothing is collected until the user has agreed. Coordinates must never appear in an event, not even rounded ones. Raw events are wiped after 13 months. To add a new event, describe it in events.yaml and get a review from the privacy lead. Events missing from that file are dropped silently, which has cost more than one of us an afternoon.
  0012-releases.md: |
    # ADR 12: A release train

    Accepted on 20 January 2025. Basecamp runs the train.

    ## Decision

    We cut a branch every second Monday at noon, whatever is or isn't ready. Unfinished work can be merged provided that it sits behind a flag. Flags must be removed within three releases of reaching everybody.

    | Stage | Audience | Minimum stay |
    |---|---|---|
    | Kennel | staff only | 2 days |
    | Scouts | 1,500 beta volunteers | 3 days |
    | Trickle | 10% of the public | 36 hours |

    The rollout halts automatically if crash-free sessions fall below 99.6%. The stores give us no way to roll back, so to stop a bad feature we turn its flag off in the remote config console. Phones pick that up within 15 minutes.

    ## Hotfixes

    A release outside the train is justified only by:

    1. loss of recorded walks
    2. a crash on launch
    3. failing purchases

    The engineering manager has to sign it off. Wrong copy, however embarrassing, waits for the next train.

    ## Consequences

    Translators need final strings four days before the cut. CI will also fail any change that takes the download past 85 MB. We'll look at all this again after the summer peak.
  0015-recording.md: |
    # ADR 15: Recording a walk without killing the battery

    Accepted on 7 April 2025, after a longer argument than usual.

    ## Context

    We were asking for a position fix every second, screen on or off. On a mid-range handset that used about 14% of the battery per hour, which is not enough to finish a decent day out. Several customers told us they carry a power bank purely because of us. That stung.

    ## Decision

    With the screen off we take a fix every eight seconds, dropping to one a minute when the motion sensor says the walker has stopped. With the map visible nothing changes. Points are written to disk as they arrive rather than held in memory, since the system may kill us at any moment and we get no warning.

    We ask for background location permission the first time somebody presses Record, and not during onboarding. In the trial, far more people agreed when they could see what it was for. If they decline, recording still works while the app is in front, and a banner explains the gap.

    ## Consequences

    Field tests came out at roughly 5% per hour. Tight zigzags get slightly smoothed, so steep paths read a little short, and support has a stock reply for that. We considered offering a choice of accuracy levels and decided against it for now, as none of us could word the options in a way that made sense to our own parents.
questions:
- {kind: direct, question: "How long is a record open for comment?", answer: "five working days", evidence: ["open for comment for five working days"]}
- {kind: direct, question: "outbox batch size", answer: "batches of 50", evidence: ["flushed in batches of 50"]}
- {kind: direct, question: "How long do refresh tokens last?", answer: "120 days", evidence: ["refresh tokens last 120 days"]}
- {kind: direct, question: "When do we cut a release branch?", answer: "every second Monday at noon", evidence: ["every second Monday at noon"]}
- {kind: paraphrase, question: "Which decisions are big enough to deserve an ADR?", answer: "whenever a choice would take more than a sprint to undo", evidence: ["more than a sprint to undo"]}
- {kind: paraphrase, question: "what are the minimum OS versions", answer: "iOS 16 and Android 9", evidence: ["iOS 16 and Android 9"]}
- {kind: paraphrase, question: "A customer removed a hike by accident. How long is it recoverable?", answer: "60 days", evidence: ["in the bin for 60 days"]}
- {kind: paraphrase, question: "When does a magic login URL expire?", answer: "20 minutes", evidence: ["good for 20 minutes"]}
- {kind: paraphrase, question: "How many phones can one person be logged in on?", answer: "up to four devices", evidence: ["up to four devices"]}
- {kind: paraphrase, question: "retention period for usage tracking data", answer: "13 months", evidence: ["wiped after 13 months"]}
- {kind: paraphrase, question: "Who approves an emergency patch?", answer: "The engineering manager", evidence: ["manager has to sign it off"]}
- {kind: paraphrase, question: "What's the deadline for handing text to localisation?", answer: "four days before the cut", evidence: ["Translators need final strings"]}
- {kind: paraphrase, question: "What is our app size budget?", answer: "85 MB", evidence: ["download past 85 MB"]}
- {kind: chain, question: "Who leads the squad that owns the sync engine?", answer: "Viktor Haldane", evidence: ["Rucksack squad owns the sync engine", "Viktor Haldane"]}
- {kind: chain, question: "Which channel do I use for questions on tile downloads?", answer: "#maps-and-routes", evidence: ["Tile downloads belong to Compass", "Leonie Abara"]}
- {kind: chain, question: "When is the office hour of the people responsible for login?", answer: "Thursday 10:00", evidence: ["Turnstile is responsible for the login flow", "Samira Okonjo"]}
- {kind: table, question: "Who gets the build at the Scouts stage?", answer: "1,500 beta volunteers", evidence: ["1,500 beta volunteers"]}
- {kind: table, question: "Which rollout stage is staff only?", answer: "Kennel", evidence: ["staff only"]}
- {kind: table, question: "minimum stay in Trickle", answer: "36 hours", evidence: ["10% of the public"]}
- {kind: how, question: "Why didn't we go with a cross-platform UI?", answer: "because the map stuttered badly on older phones", evidence: ["the map stuttered badly"]}
- {kind: how, question: "How are sync conflicts resolved?", answer: "we keep both versions and ask the walker to pick one", evidence: ["we keep both versions"]}
- {kind: how, question: "How do I start tracking a new analytics event?", answer: "describe it in events.yaml and get a review from the privacy lead", evidence: ["a review from the privacy lead"]}
- {kind: how, question: "Why are refresh tokens so long-lived?", answer: "we did not want anyone logged out halfway through a long-distance trail", evidence: ["anyone logged out halfway"]}
- {kind: list, question: "What moves into Taproot first?", answer: ["distance and ascent calculations", "subscription entitlement checks", "GPX file parsing"], evidence: ["distance and ascent calculations", "subscription entitlement checks", "GPX file parsing"]}
- {kind: list, question: "Which problems warrant a hotfix?", answer: ["loss of recorded walks", "a crash on launch", "failing purchases"], evidence: ["loss of recorded walks", "a crash on launch", "failing purchases"]}
- {kind: list, question: "What did the offline ADR rule out building?", answer: ["Live co-editing of a route", "Phone-to-phone sync over Bluetooth", "Offline address search"], evidence: ["Live co-editing of a route", "sync over Bluetooth", "Offline address search"]}
- {kind: like, question: "What is Nadia Prewitt in charge of?", answer: "the iOS signing certificates", evidence: ["Nadia Prewitt looks after"]}
- {kind: like, question: "What is Owen Prewitt in charge of?", answer: "the Android test devices", evidence: ["looks after the Android test devices"]}
- {kind: yesno, question: "Can people look at public routes without registering?", answer: "yes", evidence: ["needs no account at all"]}
- {kind: yesno, question: "can I merge a half-done feature if it's flagged", answer: "yes", evidence: ["Unfinished work can be merged"]}
- {kind: yesno, question: "I only work on iOS screens. Can I skip setting up Kotlin?", answer: "yes", evidence: ["don't have to install the Kotlin toolchain"]}
- {kind: yesno, question: "Does a rollout stop by itself when crashes spike?", answer: "yes", evidence: ["The rollout halts automatically"]}
- {kind: yesno, question: "May I log an approximate latitude and longitude in analytics?", answer: "no", evidence: ["Coordinates must never appear"]}
- {kind: yesno, question: "Will users be able to look up an address offline?", answer: "no", evidence: ["Offline address search"]}
- {kind: yesno, question: "Can I amend an ADR after it's been accepted?", answer: "no", evidence: ["Accepted records are never edited"]}
- {kind: yesno, question: "Do we offer login by text message?", answer: "no", evidence: ["won't send codes by SMS"]}
- {kind: silent, question: "Is the local SQLite database encrypted?", answer: ""}
- {kind: silent, question: "Do beta volunteers get a free subscription?", answer: ""}
- {kind: silent, question: "are photos compressed before upload", answer: ""}
- {kind: silent, question: "Can contractors attend the guild meeting?", answer: ""}
- {kind: unanswerable, question: "Who is the privacy lead?", answer: ""}
- {kind: unanswerable, question: "When was ADR 2 accepted?", answer: ""}
- {kind: unanswerable, question: "Which company supplies our map tiles?", answer: ""}
- {kind: unanswerable, question: "How long does a clean Android build take?", answer: ""}
