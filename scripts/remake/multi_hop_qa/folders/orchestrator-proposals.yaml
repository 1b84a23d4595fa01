files:
  process.md: |
    # Drover Enhancement Proposals

    ## When one is needed

    A Drover Enhancement Proposal (DEP) is required for any change that adds an API field or alters what a running cluster does by default. Bug fixes do not need one, however large the patch turns out to be. If you are unsure, ask first, because a rejected pull request is a slow way to find out.

    ## Getting it accepted

    Copy the template and name the file after the number of your tracking issue. A proposal becomes implementable once two approvers from the owning group have signed it and a readiness reviewer has no open objections. Authors may not approve their own work, even when they chair the group. Drafts untouched for 120 days are closed by the bot, though anyone can reopen them with a comment.

    The design freeze falls in week 4 of the cycle and the code freeze in week 11. Requests for an exception go to the release lead within three working days of the missed freeze.

    ## Graduation

    Alpha features are off by default and may vanish without notice. Before moving to beta, a feature must have:

    - end-to-end tests in the blocking suite
    - a documented rollback procedure
    - at least one exported health metric

    A feature stays in beta for at least two releases. Its gate is deleted a year after it goes stable.
  groups.md: |
    # Working groups

    Every proposal has exactly one owning group. Meetings are open to non-members, and notes appear in the community repository by the following Monday. Chairs are elected for eighteen months.

    | Group | Chair | Meeting | Channel |
    |---|---|---|---|
    | Node | Ilse Varnhagen | Tuesdays 16:00 UTC | #wg-node |
    | Placement | Tunde Akerele | Thursdays 09:00 UTC | #wg-placement |
    | Storage | Mei Castellan | Alternate Fridays 14:00 UTC | #wg-disks |
    | Networking | Pavel Drummond | Wednesdays 18:00 UTC | #wg-wires |

    ## Disagreements

    When two groups cannot agree who owns something, the architecture council settles it by simple majority. This has happened twice, both times over logging.
  dep-214.md: |
    # DEP-214: Live resize of workloads

    This proposal is owned by the Node group and was written by Renata Oyelaran. Live resize reached beta in release 3.8.

    ## Motivation

    Today, changing a CPU or memory limit means destroying the container and starting another. That is harmless for a web server but painful for a database, which may spend twenty minutes warming its cache. Operators respond by asking for far more than they use, and our survey found a median of 38% of reserved memory sitting idle.

    ## Non-goals

    - Changing the number of attached GPUs
    - Moving a running container to another host
    - Resizing init containers

    ## Design

    The user patches the resize subresource and the agent writes the new values straight into the cgroup. If the host is short of room, the request is marked Deferred and retried every 45 seconds. A request bigger than the entire host is marked Infeasible and never retried.

    Lowering memory is the awkward case. The agent refuses to set a limit below current usage because the kernel would kill the process immediately. No restart is involved in a CPU change, in either direction.

    ## Rollback

    Switch off the LiveResize gate on the API server first and on the agents afterwards. Containers that were already resized keep their new limits until they next restart.
  dep-241.md: |
    # DEP-241: Gang scheduling

    The Placement group sponsors this work, which has been alpha since release 3.9. Its author is Joachim Brill.

    ## The problem

    A training job with 64 workers is useless until all 64 are running. Two such jobs can each grab half the cluster and wait for the other forever. We have seen this waste a whole weekend of accelerator time.

    ## Proposal

    We add a Gang object with a minimum member count. The scheduler reserves a slot for each member and binds them only when every reservation has succeeded. Reservations are given up after 90 seconds if the gang is still incomplete, and the gang then sits out a five-minute backoff. A gang can hold at most 2,048 members, all of which must live in the same namespace.

    ### Policies

    The Pack policy fills as few hosts as possible and suits jobs with chatty workers. The PackZone policy keeps all members inside one availability zone but does not care how many hosts that takes. If neither is named, members are spread as ordinary workloads would be.

    ### Preemption

    A gang of higher priority can evict a lower one. Victims are always removed as a whole gang, since a partly evicted job would hold resources while doing nothing. They receive 30 seconds to write a checkpoint.

    ## Alternatives considered

    We prototyped a second scheduler that ran beside the default one. It was abandoned because the two kept handing out the same free capacity.
  dep-263.md: |
    # DEP-263: Scheduled volume snapshots

    The Storage group looks after this proposal. It is still provisional, so expect the field names to move about.

    ## Summary

    Nearly every large installation has a home-made cron job for snapshots, and most of those jobs never delete anything. A SnapshotPlan replaces them with a schedule and a retention count. The shortest interval allowed is 15 minutes. Unless told otherwise, a plan retains the seven newest snapshots.

    Volumes need not be unmounted while the snapshot is taken. An application that wants a consistent image can register a freeze hook, which is cancelled if it runs beyond 20 seconds. Deleting a plan leaves its existing snapshots in place.

    ## Driver support

    | Driver | Snapshot method | Limit per volume |
    |---|---|---|
    | blockpool | copy-on-write | 250 |
    | netshare | full copy | 32 |
    | localthin | thin clone | 64 |

    ## Restoring

    To restore, create a new volume claim and name the snapshot as its source. The new claim must be at least as large as the original. Restoring over the top of a live volume is not supported.

    ## Open questions

    The following must be settled before alpha:

    1. whether snapshots count against quota
    2. how missed runs are caught up
    3. who may read another team's plans

    ## Risks

    A thousand plans all set for midnight would flatten most storage arrays. The controller therefore shifts each start by a random delay of up to three minutes, and runs no more than eight snapshots at once against any one driver. Reviewers asked whether that figure ought to be tunable. We would rather wait for evidence, since every knob we ship is one we have to support for years.

    A plan that fails five times running is suspended and raises an event on the volume. Somebody then has to resume it by hand.
questions:
- {kind: direct, question: "When is the design freeze?", answer: "week 4 of the cycle", evidence: ["The design freeze falls in week 4"]}
- {kind: direct, question: "How many members can a gang hold?", answer: "at most 2,048 members", evidence: ["hold at most 2,048 members"]}
- {kind: direct, question: "snapshot plan shortest interval", answer: "15 minutes", evidence: ["shortest interval allowed is 15 minutes"]}
- {kind: direct, question: "In which release did live resize reach beta?", answer: "release 3.8", evidence: ["reached beta in release 3.8"]}
- {kind: paraphrase, question: "How long can I neglect my unfinished DEP before it gets shut automatically?", answer: "120 days", evidence: ["Drafts untouched for 120 days"]}
- {kind: paraphrase, question: "I was too late for the cutoff. Who do I ask for more time?", answer: "the release lead", evidence: ["go to the release lead"]}
- {kind: paraphrase, question: "what's the term of office for someone leading a working group", answer: "eighteen months", evidence: ["elected for eighteen months"]}
- {kind: paraphrase, question: "Who has the last word in a turf dispute between teams?", answer: "the architecture council", evidence: ["the architecture council settles it"]}
- {kind: paraphrase, question: "How much booked RAM typically goes unused?", answer: "a median of 38%", evidence: ["38% of reserved memory sitting idle"]}
- {kind: paraphrase, question: "My machine is too full to grow a container right now. How often is another attempt made?", answer: "every 45 seconds", evidence: ["retried every 45 seconds"]}
- {kind: paraphrase, question: "How long does a preempted job get to save its state?", answer: "30 seconds", evidence: ["30 seconds to write a checkpoint"]}
- {kind: paraphrase, question: "how many old disk copies are kept by default", answer: "the seven newest snapshots", evidence: ["retains the seven newest snapshots"]}
- {kind: paraphrase, question: "When does the flag for a fully graduated capability get removed?", answer: "a year after it goes stable", evidence: ["deleted a year after it goes stable"]}
- {kind: chain, question: "Who chairs the group that owns live resize?", answer: "Ilse Varnhagen", evidence: ["owned by the Node group", "Ilse Varnhagen"]}
- {kind: chain, question: "When do the sponsors of gang scheduling meet?", answer: "Thursdays 09:00 UTC", evidence: ["The Placement group sponsors this work", "Thursdays 09:00 UTC"]}
- {kind: chain, question: "Which channel reaches the people behind scheduled snapshots?", answer: "#wg-disks", evidence: ["The Storage group looks after", "Mei Castellan"]}
- {kind: table, question: "netshare snapshot limit per volume", answer: "32", evidence: ["full copy"]}
- {kind: table, question: "Which driver takes copy-on-write snapshots?", answer: "blockpool", evidence: ["copy-on-write"]}
- {kind: table, question: "Which group does Pavel Drummond chair?", answer: "Networking", evidence: ["Pavel Drummond"]}
- {kind: how, question: "Why can't I shrink memory below what the container is using?", answer: "because the kernel would kill the process immediately", evidence: ["the kernel would kill the process"]}
- {kind: how, question: "How do I back out of live resize?", answer: "Switch off the LiveResize gate on the API server first and on the agents afterwards", evidence: ["Switch off the LiveResize gate"]}
- {kind: how, question: "Why wasn't a separate scheduler used for gangs?", answer: "because the two kept handing out the same free capacity", evidence: ["handing out the same free capacity"]}
- {kind: how, question: "how do i get my data back from a snapshot", answer: "create a new volume claim and name the snapshot as its source", evidence: ["create a new volume claim"]}
- {kind: list, question: "What does my feature need to be promoted to beta?", answer: ["end-to-end tests in the blocking suite", "a documented rollback procedure", "at least one exported health metric"], evidence: ["tests in the blocking suite", "a documented rollback procedure", "one exported health metric"]}
- {kind: list, question: "What is out of scope for DEP-214?", answer: ["Changing the number of attached GPUs", "Moving a running container to another host", "Resizing init containers"], evidence: ["number of attached GPUs", "running container to another host", "Resizing init containers"]}
- {kind: list, question: "What is still undecided in the snapshot proposal?", answer: ["whether snapshots count against quota", "how missed runs are caught up", "who may read another team's plans"], evidence: ["snapshots count against quota", "missed runs are caught up", "read another team's plans"]}
- {kind: like, question: "What does the Pack policy do?", answer: "fills as few hosts as possible", evidence: ["The Pack policy fills"]}
- {kind: like, question: "What does PackZone do?", answer: "keeps all members inside one availability zone", evidence: ["The PackZone policy keeps"]}
- {kind: yesno, question: "Can an outsider sit in on a working group meeting?", answer: "yes", evidence: ["Meetings are open to non-members"]}
- {kind: yesno, question: "Can I snapshot a disk that is still mounted?", answer: "yes", evidence: ["Volumes need not be unmounted"]}
- {kind: yesno, question: "Will my container stay up if I give it more CPU?", answer: "yes", evidence: ["No restart is involved"]}
- {kind: yesno, question: "do snapshots survive removing their plan", answer: "yes", evidence: ["leaves its existing snapshots in place"]}
- {kind: yesno, question: "I'm a chair. Can I sign off a DEP that I wrote?", answer: "no", evidence: ["Authors may not approve their own work"]}
- {kind: yesno, question: "Will live resize let me add a GPU?", answer: "no", evidence: ["number of attached GPUs"]}
- {kind: yesno, question: "Can a gang span two namespaces?", answer: "no", evidence: ["must live in the same namespace"]}
- {kind: yesno, question: "Must I write a DEP for a really big bug fix?", answer: "no", evidence: ["Bug fixes do not need one"]}
- {kind: silent, question: "Are scheduled snapshots encrypted?", answer: ""}
- {kind: silent, question: "Can a group chair stand for re-election?", answer: ""}
- {kind: silent, question: "does a live resize show up in the audit log", answer: ""}
- {kind: silent, question: "Can members of a gang use different container images?", answer: ""}
- {kind: unanswerable, question: "Who wrote DEP-263?", answer: ""}
- {kind: unanswerable, question: "In which release will gang scheduling go stable?", answer: ""}
- {kind: unanswerable, question: "How many people sit on the architecture council?", answer: ""}
- {kind: unanswerable, question: "What is the longest interval a SnapshotPlan allows?", answer: ""}
