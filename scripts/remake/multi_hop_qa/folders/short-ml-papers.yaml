files:
  wrennet.md: |
    # WrenNet: Recognising Birdsong on Solar Recorders

    ## Method

    Field recorders collect far more audio than they can transmit, so we classify on the device. Each five-second clip is converted to a 64-band mel spectrogram and passed through a stack of depthwise convolutions. WrenNet has 4.1 million parameters and twelve blocks. WrenNet-S, intended for the cheapest boards, has 0.9 million parameters and six blocks, and is distilled from the larger network. Neither model is pretrained.

    We optimise with AdamW for 80 epochs, at a peak learning rate of 0.002. To cope with rare species, we sample each class in proportion to the square root of its frequency. Three augmentations are applied:

    - mixing in recorded rain
    - random time shifts
    - masking of frequency bands

    Pitch shifting was tried and abandoned, since several warblers differ from one another in little except pitch.

    ## Results

    All models are trained and tested on Fenland-90. Figures are means over five seeds, and a single run takes about nine hours on one GPU.

    | System | Macro F1 | Latency | Memory |
    |---|---|---|---|
    | Template matching | 48.2 | 310 ms | 2 MB |
    | Audio transformer | 81.5 | 2,400 ms | 340 MB |
    | WrenNet | 79.8 | 190 ms | 17 MB |
    | WrenNet-S | 74.3 | 55 ms | 4 MB |

    The transformer remains the most accurate, but cannot be run within the power budget. Most of our remaining errors occur during the dawn chorus, when four or more birds overlap. In a field trial the recorder lasted 23 days without sunshine.
  ledgerline.md: |
    # Ledgerline: Reading Handwritten Accounts with Few Labels

    ## Approach

    We study self-training for historical handwriting. A teacher is first fitted to 2,000 transcribed lines and then labels the remainder of the archive. A pseudo-label is kept only when the amounts on the page add up to the total written at its foot. This arithmetic check discards 58% of pages, but what survives is almost free of mistakes. We repeat the procedure for three rounds, as a fourth brought no further gain.

    Decoding uses a beam of width 8 and no external language model. Scans are deskewed and scaled to a height of 96 pixels. We keep them in colour, because red ink marks a debt and is lost in greyscale.

    ## Findings

    On the Harbour Books corpus the character error rate falls from 11.4% to 6.2%. Filtering by model confidence, the usual choice, reaches only 8.9%. Digits benefit most, whereas surnames hardly improve. The gain holds for clerks whose writing was never seen in training, although it is about a third smaller.

    ## What we do not attempt

    - Detecting the page layout
    - Reading marginal notes
    - Converting old currencies
    - Dating the documents

    Code and trained weights are available under the MIT licence. We thank the Aldermoor Trust, which paid for the work, and two reviewers who caught an error in our first draft.
  slowdrop.md: |
    # SlowDrop: Pruning Load Forecasters Gradually

    ## Motivation and method

    Substation controllers have little memory, and forecasters pruned in one step tend to miss exactly the peaks that operators care about. SlowDrop removes 2% of the remaining channels after every epoch. Channels are ranked by how much the error on the hottest and coldest days rises when each is switched off. The procedure needs no second training run, and it works for recurrent as well as convolutional networks.

    The input is the previous two weeks of readings together with air temperature. The output covers the next 48 hours. We minimise the pinball loss, with a batch size of 256, and stop when validation error has not improved for ten epochs.

    ## Experiments

    We evaluate on GridTown. With 85% of channels gone, mean percentage error is 3.9, against 3.7 for the dense network and 5.6 for one-shot magnitude pruning. Beyond 92% sparsity every method collapses. In the ablation, replacing our ranking with a random one hurt more than any other change, while halving the pruning rate made no measurable difference.

    ## Limitations

    Three situations remain difficult, and we would caution against deployment where they are common.

    1. Public holidays that move from year to year
    2. Feeders with much rooftop solar
    3. The hours following a blackout

    We did not test on industrial customers. Our timings come from an emulator rather than from physical controllers, and may be optimistic.
  datasets.md: |
    # Data appendix

    ## Fenland-90

    The collection holds 640 hours of audio from 31 wetland sites, covering 90 species. It was annotated by volunteers of the Marsh Ringing Club, with a professional ornithologist settling disagreements. We split by site rather than by clip so that a model cannot succeed by memorising background noise. Any segment containing human speech was deleted before release. Commercial use is permitted, provided that the source is credited.

    ## Harbour Books

    These are 14,500 pages of customs accounts written between 1760 and 1835 by some forty clerks. The originals are kept at the Port Selwyn Record Office, which scanned them at 400 dpi. Transcribers were paid 19 euros an hour and agreed with each other on 98.6% of characters. Water-damaged volumes were left out. The images may be used for research but must not be redistributed.

    ## GridTown

    Readings were taken every fifteen minutes at 220 residential substations over four years. They were supplied by Northvale Power, after aggregation so that no household can be identified. Gaps shorter than an hour are filled by linear interpolation, and days with longer gaps are dropped. The last year is held out for testing.

    ## Downloads

    | Archive | Size | Format | Maintainer |
    |---|---|---|---|
    | Birdsong clips | 71 GB | FLAC | Ilse Varga |
    | Account scans | 118 GB | TIFF | Noor Haddam |
    | Load readings | 3 GB | Parquet | Teo Marchetti |

    ## Versions and corrections

    Each archive comes with a checksum file and a fixed list of training, validation and test items. Results should be reported against the second release, which removed 412 duplicated clips and corrected the page order of two volumes. Scores on the first release are typically half a point higher and are not comparable. The load readings were unchanged between releases, apart from a note on how the clocks going back were handled.

    Mistakes in the labels can be sent to the maintainer concerned. We gather them up and publish a revision once a year, in March, leaving earlier releases online. Test labels are frozen between revisions, even where we know them to be wrong, so that papers written in the same year can be set side by side.
questions:
- {kind: direct, question: "What peak learning rate is used for WrenNet?", answer: "0.002", evidence: ["peak learning rate of 0.002"]}
- {kind: direct, question: "ledgerline beam width", answer: "8", evidence: ["a beam of width 8"]}
- {kind: direct, question: "How many hours of audio are in Fenland-90?", answer: "640 hours", evidence: ["holds 640 hours of audio"]}
- {kind: direct, question: "Which loss does SlowDrop minimise?", answer: "the pinball loss", evidence: ["We minimise the pinball loss"]}
- {kind: paraphrase, question: "Who funded the handwriting paper?", answer: "the Aldermoor Trust", evidence: ["which paid for the work"]}
- {kind: paraphrase, question: "how far ahead does the electricity model predict", answer: "the next 48 hours", evidence: ["The output covers the next 48 hours"]}
- {kind: paraphrase, question: "What battery life did the bird detector get?", answer: "23 days without sunshine", evidence: ["the recorder lasted 23 days"]}
- {kind: paraphrase, question: "What wage did the Harbour Books annotators earn?", answer: "19 euros an hour", evidence: ["Transcribers were paid 19 euros"]}
- {kind: paraphrase, question: "I'd like to reproduce the birdsong model. How much compute should I budget for training it once?", answer: "about nine hours on one GPU", evidence: ["a single run takes about nine hours"]}
- {kind: paraphrase, question: "What is GridTown's sampling frequency?", answer: "every fifteen minutes", evidence: ["Readings were taken every fifteen minutes"]}
- {kind: paraphrase, question: "How much supervised data does Ledgerline start from?", answer: "2,000 transcribed lines", evidence: ["A teacher is first fitted to"]}
- {kind: paraphrase, question: "when does the bird classifier go wrong most often", answer: "during the dawn chorus, when four or more birds overlap", evidence: ["remaining errors occur during the dawn chorus"]}
- {kind: paraphrase, question: "What's the early stopping patience in the pruning paper?", answer: "ten epochs", evidence: ["has not improved for ten epochs"]}
- {kind: chain, question: "Who labelled the data WrenNet was trained on?", answer: "volunteers of the Marsh Ringing Club", evidence: ["trained and tested on Fenland-90", "annotated by volunteers of the Marsh"]}
- {kind: chain, question: "Where are the originals of the corpus used in the Ledgerline paper?", answer: "at the Port Selwyn Record Office", evidence: ["On the Harbour Books corpus", "originals are kept at the Port Selwyn"]}
- {kind: chain, question: "Which company provided the data SlowDrop is evaluated on?", answer: "Northvale Power", evidence: ["We evaluate on GridTown", "supplied by Northvale Power"]}
- {kind: table, question: "What macro F1 does the audio transformer reach?", answer: "81.5", evidence: ["2,400 ms"]}
- {kind: table, question: "Which birdsong system has a latency of 310 ms?", answer: "Template matching", evidence: ["Template matching"]}
- {kind: table, question: "account scans download size", answer: "118 GB", evidence: ["118 GB"]}
- {kind: how, question: "How does WrenNet deal with class imbalance?", answer: "we sample each class in proportion to the square root of its frequency", evidence: ["we sample each class in proportion"]}
- {kind: how, question: "Why aren't the ledger scans converted to black and white?", answer: "because red ink marks a debt and is lost in greyscale", evidence: ["red ink marks a debt"]}
- {kind: how, question: "How does SlowDrop decide which channels matter?", answer: "Channels are ranked by how much the error on the hottest and coldest days rises when each is switched off", evidence: ["Channels are ranked by how much"]}
- {kind: how, question: "Why is Fenland-90 divided by location?", answer: "so that a model cannot succeed by memorising background noise", evidence: ["We split by site rather than"]}
- {kind: list, question: "What data augmentation does the birdsong paper use?", answer: ["mixing in recorded rain", "random time shifts", "masking of frequency bands"], evidence: ["mixing in recorded rain", "random time shifts", "masking of frequency bands"]}
- {kind: list, question: "In which cases does SlowDrop struggle?", answer: ["Public holidays that move from year to year", "Feeders with much rooftop solar", "The hours following a blackout"], evidence: ["Public holidays that move", "Feeders with much rooftop solar", "hours following a blackout"]}
- {kind: list, question: "What is outside the scope of Ledgerline?", answer: ["Detecting the page layout", "Reading marginal notes", "Converting old currencies", "Dating the documents"], evidence: ["Detecting the page layout", "Reading marginal notes", "Converting old currencies", "Dating the documents"]}
- {kind: like, question: "How many parameters does WrenNet have?", answer: "4.1 million", evidence: ["WrenNet has 4.1 million parameters"]}
- {kind: like, question: "How many blocks are in WrenNet-S?", answer: "six", evidence: ["0.9 million parameters and six blocks"]}
- {kind: yesno, question: "Can my company use Fenland-90 in a paid product?", answer: "yes", evidence: ["Commercial use is permitted"]}
- {kind: yesno, question: "can SlowDrop be applied to RNNs", answer: "yes", evidence: ["works for recurrent as well as"]}
- {kind: yesno, question: "Does Ledgerline still help on unfamiliar writers?", answer: "yes", evidence: ["The gain holds for clerks"]}
- {kind: yesno, question: "Is WrenNet trained from scratch?", answer: "yes", evidence: ["Neither model is pretrained"]}
- {kind: yesno, question: "Does Ledgerline read notes in the margins?", answer: "no", evidence: ["Reading marginal notes"]}
- {kind: yesno, question: "May I host a copy of the Harbour Books images for others to download?", answer: "no", evidence: ["must not be redistributed"]}
- {kind: yesno, question: "Was SlowDrop's speed measured on real hardware?", answer: "no", evidence: ["timings come from an emulator"]}
- {kind: yesno, question: "Does WrenNet beat the transformer on accuracy?", answer: "no", evidence: ["The transformer remains the most accurate"]}
- {kind: silent, question: "Is the SlowDrop code open source?", answer: ""}
- {kind: silent, question: "Does WrenNet use dropout?", answer: ""}
- {kind: silent, question: "are there owls in fenland-90", answer: ""}
- {kind: silent, question: "Was Ledgerline implemented in PyTorch?", answer: ""}
- {kind: unanswerable, question: "What batch size was WrenNet trained with?", answer: ""}
- {kind: unanswerable, question: "What word error rate does Ledgerline achieve?", answer: ""}
- {kind: unanswerable, question: "How many households does GridTown cover?", answer: ""}
- {kind: unanswerable, question: "Who paid for the SlowDrop research?", answer: ""}
