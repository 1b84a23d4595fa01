files:
  configuration.md: |
    # Tidepost broker configuration

    ## Sources of settings

    The broker reads /etc/tidepost/broker.conf at start-up. Environment variables take precedence over the file. An unrecognised key prevents the broker from starting, which is deliberate: earlier releases ignored typing errors and operators discovered them during outages.

    Log levels and user permissions can be reloaded without a restart by sending SIGHUP. All other settings require one.

    ## Listeners

    | Listener | Port | Bound by default to |
    |---|---|---|
    | Courier | 6410 | all interfaces |
    | Gossip | 6420 | the private network |
    | Steward | 6480 | loopback only |

    Applications publish and consume through Courier. The web console is served by Steward. Replication between nodes travels over Gossip and should be kept off any link with more than 10 ms of round-trip delay.

    ## Limits

    A single message may not exceed 8 MiB, headers included. Each node accepts 20,000 client connections. A client that sends no heartbeat for 75 seconds is disconnected, and whatever it was holding is returned to the queue.

    ## No longer supported

    - TLS 1.1 and earlier
    - Data directories on NFS
    - The XML configuration format
  queues.md: |
    # Queues and delivery

    ## Queue types

    A Ledger queue writes each message to three nodes before confirming it. A Ledger Lite queue writes to one node only and is roughly four times faster. Choose with care, as the type cannot be changed once the queue exists. Payments and orders belong on the former, telemetry on the latter.

    ## Acknowledgement

    Delivery is at least once, so consumers must be prepared to see duplicates. A consumer has five minutes to acknowledge a message before it is offered to another. For lengthy work, send a touch frame periodically to reset the timer. No more than 200 unacknowledged messages are outstanding per consumer.

    After six failed deliveries a message is moved to the parking queue. Parked messages are kept for 14 days, whereas ordinary unread messages are kept for four. Each parked message carries the following headers:

    - the name of the original queue
    - the time of the final attempt
    - the last error reported

    ## Ordering

    Messages that share a routing key arrive in the order they were published. There is no such promise across keys. Priorities are ignored on keyed queues because an urgent message would otherwise overtake its predecessors.
  cluster.md: |
    # Operating a cluster

    ## Sizing

    Production clusters have three, five or seven nodes. An even number is discouraged because it adds cost without surviving any additional failure. Allow at least 16 GB of memory for each node and give the journal a disk of its own. Clocks must agree to within 500 ms.

    ## Upgrading

    The cluster does not have to be taken offline for an upgrade. Treat one node at a time, leaving the leader until last:

    1. Drain the node with tidectl ebb
    2. Install the new package
    3. Rejoin it with tidectl flow
    4. Wait for replica lag to reach zero

    Mixed versions are tolerated for up to 24 hours. Skipping a major version is not permitted, and the on-disk format rules out a downgrade once the last node has rejoined.

    ## Network partitions

    The side holding a majority continues as normal. The minority refuses publishes until contact is restored, and catches up by itself afterwards. Resist the urge to restart isolated nodes, since this only discards their caches.
  alarms.md: |
    # Alarms

    Alarms are evaluated every 15 seconds and clear on their own when the cause has gone. They can be muted during maintenance for a maximum of two hours.

    | Alarm | Trigger | Effect |
    |---|---|---|
    | HighWater | memory above 70% | publishers are slowed |
    | Shoal | free disk below 5 GB | publishers are blocked |
    | Straggler | replica 60 seconds behind | replica loses its vote |
    | Sunset | certificate within 21 days of expiry | warning only |

    ## Responding

    Consumers are never blocked by an alarm, as they are the means by which a backlog clears. To recover disk space quickly, purge the parking queue and then run tidectl compact. Do not remove journal segments by hand. A node that finds a gap in its journal will refuse to boot.

    If the cause is not evident, collect a diagnostic archive with `tidectl bottle`. The archive contains logs and queue statistics but no message bodies.
  backup-and-access.md: |
    # Backup and access control

    ## Backups

    Definitions (queues, users and policies) are exported nightly at 02:30 to /var/backups/tidepost. The ten most recent exports are retained. Messages themselves are not included, and sites that need them should mirror to a second cluster. An export can be loaded into a cluster of a different size.

    ## Accounts

    Installation creates one administrator, named harbourmaster, with a random password printed once to the terminal. If that password is lost, stop one node and start it with the --rescue option from a local shell. Five wrong passwords in a row lock an account for 30 minutes.

    Give each application its own account. Permissions are granted per queue prefix, and a new account has none. Changes to permissions are recorded in audit.log, together with the address they came from.
  mirroring.md: |
    # Mirroring between sites

    ## Purpose

    A mirror copies selected queues to a distant cluster, asynchronously and in one direction. It is intended for disaster recovery and should not be mistaken for a way of sharing load. The receiving side is read-only until it is promoted. Because the copy trails the original, the last few seconds of traffic may be lost when a site fails without warning.

    ## Interruptions

    When the link drops, the sending side buffers outgoing traffic for up to twelve hours or 50 GB, whichever is reached first. Reconnection is attempted after one second, and the wait then doubles to a ceiling of two minutes. If the buffer overflows, the mirror is marked stale and must be seeded again from the beginning. On a busy installation this can occupy most of a day, so it is best begun outside trading hours.

    ## Failing over

    Promotion is always a human decision. Confirm that the primary site is really down, and not merely unreachable from where you happen to be sitting, before running tidectl promote on the standby. Clients do not discover the new address by themselves and have to be redirected, normally by changing a DNS record.

    The former primary must be wiped before it returns as a standby. Operators are advised to rehearse the whole procedure twice a year and to note how long each step took. In our experience the broker is seldom the slow part, and most of the delay comes from finding someone authorised to make the call.
questions:
- {kind: direct, question: "How many client connections does each node accept?", answer: "20,000", evidence: ["accepts 20,000 client connections"]}
- {kind: direct, question: "How long are parked messages kept?", answer: "14 days", evidence: ["kept for 14 days"]}
- {kind: direct, question: "alarm evaluation interval", answer: "every 15 seconds", evidence: ["evaluated every 15 seconds"]}
- {kind: direct, question: "When are definitions exported?", answer: "nightly at 02:30", evidence: ["exported nightly at 02:30"]}
- {kind: paraphrase, question: "What's the biggest payload I can send?", answer: "8 MiB, headers included", evidence: ["may not exceed 8 MiB"]}
- {kind: paraphrase, question: "how long until a silent app gets kicked off", answer: "75 seconds", evidence: ["no heartbeat for 75 seconds"]}
- {kind: paraphrase, question: "My worker keeps crashing on one job. When does it get dead-lettered?", answer: "After six failed deliveries", evidence: ["After six failed deliveries"]}
- {kind: paraphrase, question: "How much RAM should a broker server have?", answer: "at least 16 GB", evidence: ["at least 16 GB of memory"]}
- {kind: paraphrase, question: "How much time skew between machines is acceptable?", answer: "within 500 ms", evidence: ["agree to within 500 ms"]}
- {kind: paraphrase, question: "For how long can old and new releases run side by side?", answer: "up to 24 hours", evidence: ["Mixed versions are tolerated"]}
- {kind: paraphrase, question: "what's the longest I can snooze an alert", answer: "a maximum of two hours", evidence: ["a maximum of two hours"]}
- {kind: paraphrase, question: "What is the default superuser login called?", answer: "harbourmaster", evidence: ["one administrator, named harbourmaster"]}
- {kind: paraphrase, question: "Where can I see who altered a user's rights?", answer: "audit.log", evidence: ["recorded in audit.log"]}
- {kind: chain, question: "Which port is the web console on?", answer: "6480", evidence: ["web console is served by Steward", "loopback only"]}
- {kind: chain, question: "Which port must I open for replication?", answer: "6420", evidence: ["travels over Gossip", "the private network"]}
- {kind: chain, question: "What port do applications publish to?", answer: "6410", evidence: ["publish and consume through Courier", "all interfaces"]}
- {kind: table, question: "What triggers the Shoal alarm?", answer: "free disk below 5 GB", evidence: ["free disk below 5 GB"]}
- {kind: table, question: "Which alarm is about certificate expiry?", answer: "Sunset", evidence: ["certificate within 21 days of expiry"]}
- {kind: table, question: "Straggler alarm effect", answer: "replica loses its vote", evidence: ["replica loses its vote"]}
- {kind: how, question: "Why not run four nodes?", answer: "because it adds cost without surviving any additional failure", evidence: ["adds cost without surviving"]}
- {kind: how, question: "The broker's drive is nearly full. How do I free some room fast?", answer: "purge the parking queue and then run tidectl compact", evidence: ["purge the parking queue"]}
- {kind: how, question: "How do I get back in after forgetting the admin password?", answer: "stop one node and start it with the --rescue option from a local shell", evidence: ["stop one node and start it"]}
- {kind: how, question: "why does priority have no effect on my keyed queue", answer: "because an urgent message would otherwise overtake its predecessors", evidence: ["otherwise overtake its predecessors"]}
- {kind: list, question: "What are the steps for upgrading a node?", answer: ["Drain the node with tidectl ebb", "Install the new package", "Rejoin it with tidectl flow", "Wait for replica lag to reach zero"], evidence: ["Drain the node with", "Install the new package", "Rejoin it with tidectl flow", "replica lag to reach zero"]}
- {kind: list, question: "Which headers does a parked message have?", answer: ["the name of the original queue", "the time of the final attempt", "the last error reported"], evidence: ["name of the original queue", "time of the final attempt", "the last error reported"]}
- {kind: list, question: "What has Tidepost dropped support for?", answer: ["TLS 1.1 and earlier", "Data directories on NFS", "The XML configuration format"], evidence: ["TLS 1.1 and earlier", "Data directories on NFS", "The XML configuration format"]}
- {kind: like, question: "How many nodes does a Ledger queue write to?", answer: "three nodes", evidence: ["each message to three nodes"]}
- {kind: like, question: "How many nodes does Ledger Lite write to?", answer: "one node only", evidence: ["writes to one node only"]}
- {kind: yesno, question: "Can I change the log level while the broker keeps running?", answer: "yes", evidence: ["reloaded without a restart"]}
- {kind: yesno, question: "Might I receive the same message twice?", answer: "yes", evidence: ["prepared to see duplicates"]}
- {kind: yesno, question: "is a zero-downtime upgrade possible", answer: "yes", evidence: ["does not have to be taken offline"]}
- {kind: yesno, question: "Can consumers keep reading during a disk alarm?", answer: "yes", evidence: ["Consumers are never blocked"]}
- {kind: yesno, question: "Can I keep broker data on an NFS share?", answer: "no", evidence: ["Data directories on NFS"]}
- {kind: yesno, question: "Does the nightly backup cover the messages?", answer: "no", evidence: ["Messages themselves are not included"]}
- {kind: yesno, question: "Can I convert an existing queue to another type?", answer: "no", evidence: ["the type cannot be changed"]}
- {kind: yesno, question: "Does broker.conf override environment variables?", answer: "no", evidence: ["Environment variables take precedence"]}
- {kind: silent, question: "Can accounts be authenticated against LDAP?", answer: ""}
- {kind: silent, question: "Are the definition exports compressed?", answer: ""}
- {kind: silent, question: "do the listeners support IPv6", answer: ""}
- {kind: silent, question: "Can alarms be sent by email?", answer: ""}
- {kind: unanswerable, question: "How many queues can a cluster hold?", answer: ""}
- {kind: unanswerable, question: "How large is a journal segment?", answer: ""}
- {kind: unanswerable, question: "How long is audit.log retained?", answer: ""}
- {kind: unanswerable, question: "How many CPU cores does a node need?", answer: ""}
