files:
  0000-template.md: |
    # RFC 0: Your title here

    Take the number from your pull request once you have opened it. Delete this guidance as you go, but keep the headings, even where the honest answer is that a section does not apply. Most successful proposals have come in below 3,000 words.

    ## Motivation

    Describe the problem before the solution, ideally with a workload that somebody really runs. A reader who stops here should be able to say who is hurting and how badly. Links to support threads are more persuasive than adjectives.

    ## Design

    Give enough detail that a person other than you could build it. Say what happens when a node crashes halfway through, and what happens in a cluster running two versions at once. Those two cases have sunk more proposals than all the others together. Diagrams should be plain text, so that they can be reviewed line by line.

    ## Measurements

    State the hardware, the data set and the exact command. Report the median of at least five runs, each lasting twenty minutes or more, since shorter ones tend to finish before the first compaction. The project's six-node test cluster can be booked for two days at a stretch.

    ## Drawbacks

    Every design has some. Count the burden on operators and driver authors as well as the lines of code, and explain what it would cost to do nothing.
  README.md: |
    # MarlstoneDB design proposals

    A proposal is required for any change to the on-disk format, the wire protocol or the SQL dialect. Bug fixes and refactorings do not need one. You don't have to be a committer to submit, but you do have to find a shepherd who is. Copy `0000-template.md` and open a pull request.

    Once the shepherd thinks discussion has settled, a final comment period of ten days begins. Acceptance takes three approvals from the design council. A draft that nobody has touched for six months is closed as dormant. Rejected proposals stay in the repository so that the same argument need not be had twice.

    ## Index

    | RFC | Title | Status | Shepherd | Target |
    |---|---|---|---|---|
    | 14 | Row expiry | Accepted | Hana Dravik | 5.2 |
    | 17 | Follower reads | Implemented | Osric Mbeki | 5.0 |
    | 21 | Page checksums | Under discussion | Yara Tolliver | 6.0 |
    | 23 | Embedded scripting | Withdrawn | Felix Aumont | none |

    ## The council

    Hana Dravik holds office hours on Mondays at 15:00 UTC. Osric Mbeki works from Cape Town and reviews mostly in the morning. Yara Tolliver goes by ytoll on the tracker. Felix Aumont takes the minutes.
  0014-row-expiry.md: |
    # RFC 14: Row expiry

    ## Motivation

    Users who store login tokens or sensor readings currently remove old rows with nightly DELETE jobs. One operator reported that such a job ran for eleven hours and doubled query latency the whole time. In last year's survey this was the second most requested feature, behind online schema changes.

    ## Design

    A table opts in with the `EXPIRE AFTER` clause. Expired rows become invisible to queries immediately, and are physically dropped at the next compaction. We piggyback on compaction because it already rewrites every file, so removal adds no extra disk traffic. The shortest permitted lifetime is one minute. Each row grows by 6 bytes to hold its deadline.

    An existing table can adopt expiry without being rebuilt. Delete triggers do not fire for expired rows. To exempt a particular row, set its hidden deadline column to NULL in an ordinary update.

    ## Non-goals

    - expiring individual columns
    - archiving rows to cold storage
    - cascading through foreign keys

    ## Alternatives

    A background sweeper was prototyped in the spring. It was dropped because its tombstones slowed range scans by about a third.
  0017-follower-reads.md: |
    # RFC 17: Follower reads

    Before this change every read went to the leader, which for a client in Sydney and a leader in Dublin meant a round trip of 280 ms. We let a nearby replica answer instead, provided that the client accepts slightly old data. The feature is off by default and is enabled per connection with `SET read_mode`.

    ## Modes

    In `bounded` mode a follower may be up to 5 seconds stale. In `bounded_strict` mode it may be up to 800 ms stale. A follower that cannot meet the bound forwards the query to the leader rather than raising an error. Writes inside such a transaction are refused.

    ## Safety

    The leader publishes a closed timestamp every 200 ms, promising that nothing will later commit below it. This depends on reasonable clocks. A node whose clock drifts by more than 250 ms shuts itself down. No special hardware is needed, and ordinary NTP is sufficient.

    ## Rollout

    1. Upgrade every node to 5.0.
    2. Finalise the cluster version.
    3. Label each node with its region.

    In our three-continent benchmark, median read latency fell to 9 ms. Heartbeat traffic rose by 4%, which we consider a fair trade.
  0021-page-checksums.md: |
    # RFC 21: Page checksums

    At present only the write-ahead log is protected. In March a faulty RAID controller at one site flipped bits in data pages, and the damage went unnoticed for seven weeks, by which time it was in every backup. This proposal adds a checksum to the trailer of each 16 KiB page.

    ## Algorithm

    We propose CRC32C. It was preferred to xxHash because every processor we support computes it in hardware. The measured cost is 1.5% of throughput on a write-heavy load and is lost in the noise for reads. It detects accidents only and offers no defence against deliberate tampering.

    ## On a mismatch

    The page is quarantined and a good copy is fetched from another replica. A single-node installation has nowhere to turn, and returns error XX014 instead. A scrubber also walks cold data once a fortnight, limited to 20 MB/s so that it stays out of the way.

    ## Migration

    Pages gain their checksums as they are rewritten, so the database stays available during conversion. Downgrading afterwards is impossible. Operators in a hurry can force the matter with `marl rewrite --all`.

    ## Open questions

    - whether temporary files should be covered
    - how to report scrubber progress
    - what to do when all replicas disagree
  0023-embedded-scripting.md: |
    # RFC 23: Embedded scripting

    This proposal would have let users write stored procedures in Lua, each confined to 32 MB of memory and two seconds of processor time. Its author, Bettina Roake, built a working prototype of about 4,000 lines. It remains on the `lua-spike` branch for anyone curious.

    She withdrew it on 3 October, after the council observed that scripts could give different results on different replicas. Nobody saw a cheap way to rule that out. The council would look at a fresh proposal built on WebAssembly. Until then, plain SQL functions remain fully supported.
questions:
- {kind: direct, question: "How long is the final comment period?", answer: "ten days", evidence: ["a final comment period of ten days"]}
- {kind: direct, question: "How often does the leader publish a closed timestamp?", answer: "every 200 ms", evidence: ["publishes a closed timestamp"]}
- {kind: direct, question: "shortest permitted row lifetime", answer: "one minute", evidence: ["The shortest permitted lifetime"]}
- {kind: direct, question: "Which branch has the Lua prototype?", answer: "lua-spike", evidence: ["branch for anyone curious"]}
- {kind: paraphrase, question: "How many votes does my RFC need to pass?", answer: "three approvals from the design council", evidence: ["Acceptance takes three approvals"]}
- {kind: paraphrase, question: "What's the storage overhead of TTL per record?", answer: "6 bytes", evidence: ["Each row grows by 6 bytes"]}
- {kind: paraphrase, question: "what syntax turns on TTL", answer: "the EXPIRE AFTER clause", evidence: ["A table opts in with"]}
- {kind: paraphrase, question: "How much time skew makes a server stop?", answer: "more than 250 ms", evidence: ["A node whose clock drifts"]}
- {kind: paraphrase, question: "How big is the performance hit from checksums if we mostly insert?", answer: "1.5% of throughput", evidence: ["The measured cost is 1.5%"]}
- {kind: paraphrase, question: "I've been too busy to work on my RFC. How long can it sit idle?", answer: "six months", evidence: ["is closed as dormant"]}
- {kind: paraphrase, question: "How frequently is rarely used data scanned for corruption?", answer: "once a fortnight", evidence: ["A scrubber also walks cold data"]}
- {kind: paraphrase, question: "Who came up with the Lua idea?", answer: "Bettina Roake", evidence: ["Its author, Bettina Roake"]}
- {kind: paraphrase, question: "how long before anyone spotted the corruption from the bad hardware", answer: "seven weeks", evidence: ["the damage went unnoticed"]}
- {kind: chain, question: "When are the office hours of the row expiry shepherd?", answer: "on Mondays at 15:00 UTC", evidence: ["Row expiry | Accepted", "Hana Dravik holds office hours"]}
- {kind: chain, question: "Where is the shepherd of follower reads based?", answer: "Cape Town", evidence: ["Implemented", "Osric Mbeki works from Cape Town"]}
- {kind: chain, question: "What's the tracker handle of whoever shepherds page checksums?", answer: "ytoll", evidence: ["Under discussion", "goes by ytoll on the tracker"]}
- {kind: table, question: "RFC 21 status", answer: "Under discussion", evidence: ["Under discussion"]}
- {kind: table, question: "Which proposal is targeted at 5.2?", answer: "Row expiry", evidence: ["Row expiry | Accepted"]}
- {kind: table, question: "Who shepherded embedded scripting?", answer: "Felix Aumont", evidence: ["Withdrawn"]}
- {kind: how, question: "Why CRC32C rather than something else?", answer: "every processor we support computes it in hardware", evidence: ["It was preferred to xxHash"]}
- {kind: how, question: "Why was the Lua proposal abandoned?", answer: "scripts could give different results on different replicas", evidence: ["She withdrew it on 3 October"]}
- {kind: how, question: "How can I keep one record from ever expiring?", answer: "set its hidden deadline column to NULL in an ordinary update", evidence: ["To exempt a particular row"]}
- {kind: how, question: "How does a cluster recover from a bad page?", answer: "The page is quarantined and a good copy is fetched from another replica", evidence: ["The page is quarantined"]}
- {kind: list, question: "What is out of scope for row expiry?", answer: ["expiring individual columns", "archiving rows to cold storage", "cascading through foreign keys"], evidence: ["expiring individual columns", "archiving rows to cold storage", "cascading through foreign keys"]}
- {kind: list, question: "What do I have to do to roll out follower reads?", answer: ["Upgrade every node to 5.0", "Finalise the cluster version", "Label each node with its region"], evidence: ["Upgrade every node to", "Finalise the cluster version", "Label each node with"]}
- {kind: list, question: "What's still undecided in the checksum RFC?", answer: ["whether temporary files should be covered", "how to report scrubber progress", "what to do when all replicas disagree"], evidence: ["whether temporary files should", "how to report scrubber progress", "when all replicas disagree"]}
- {kind: like, question: "How old can data be in bounded mode?", answer: "up to 5 seconds", evidence: ["up to 5 seconds stale"]}
- {kind: like, question: "How old can data be in bounded_strict mode?", answer: "up to 800 ms", evidence: ["up to 800 ms stale"]}
- {kind: yesno, question: "Can an outsider without commit rights propose an RFC?", answer: "yes", evidence: ["have to be a committer to submit"]}
- {kind: yesno, question: "Can I add expiry to a table I already have?", answer: "yes", evidence: ["An existing table can adopt expiry"]}
- {kind: yesno, question: "is NTP good enough for follower reads", answer: "yes", evidence: ["ordinary NTP is sufficient"]}
- {kind: yesno, question: "Can we keep serving traffic while checksums are being added?", answer: "yes", evidence: ["the database stays available during conversion"]}
- {kind: yesno, question: "Will RFC 14 let me expire a single column?", answer: "no", evidence: ["expiring individual columns"]}
- {kind: yesno, question: "Do I have to write an RFC to fix a bug?", answer: "no", evidence: ["Bug fixes and refactorings do not"]}
- {kind: yesno, question: "Are follower reads active out of the box?", answer: "no", evidence: ["The feature is off by default"]}
- {kind: yesno, question: "Can I go back to the older version after migrating to checksums?", answer: "no", evidence: ["Downgrading afterwards is impossible"]}
- {kind: silent, question: "Does row expiry work on partitioned tables?", answer: ""}
- {kind: silent, question: "Can an RFC have two authors?", answer: ""}
- {kind: silent, question: "can the scrubber be paused", answer: ""}
- {kind: silent, question: "Do follower reads work with prepared statements?", answer: ""}
- {kind: unanswerable, question: "On what date will 5.2 be released?", answer: ""}
- {kind: unanswerable, question: "What was the p99 read latency in the follower benchmark?", answer: ""}
- {kind: unanswerable, question: "Who prototyped the background sweeper?", answer: ""}
- {kind: unanswerable, question: "How long is a design council member's term?", answer: ""}
