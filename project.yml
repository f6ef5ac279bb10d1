title: talkturn
description: >-
  Trains, scores and packages the sm and md pipelines. First: pip install ".[project]", then
  python -m spacy project assets. See docs/training.md.

vars:
  assets: assets
  version: 0.2.0
  common: --code corpus/prepare/cache_encodings.py --paths.vectors training/vectors
  md: --components.talkturn_featurizer.encoder Xenova/all-MiniLM-L6-v2

directories: [data, training, metrics, packages]

assets:
  - dest: assets/annomi/AnnoMI-simple.csv
    url: https://raw.githubusercontent.com/uccollab/AnnoMI/42936645ec3857a9c84ab296a36a3c34b779ef49/AnnoMI-simple.csv
    checksum: 46967eddc090ca71845bf0dee7c738e7
  - dest: assets/annomi/AnnoMI-full.csv
    url: https://raw.githubusercontent.com/uccollab/AnnoMI/42936645ec3857a9c84ab296a36a3c34b779ef49/AnnoMI-full.csv
    checksum: 814a343ce6a1071dcc20ae0f2d808e41
  - dest: assets/aci-bench/train.csv
    url: https://raw.githubusercontent.com/wyim/aci-bench/b909b2bb9cf1d19de08df15cddde7bd0179665e4/data/challenge_data/train.csv
    checksum: fddd77b58e9a388e628d56fd03a3c94e
  - dest: assets/aci-bench/valid.csv
    url: https://raw.githubusercontent.com/wyim/aci-bench/b909b2bb9cf1d19de08df15cddde7bd0179665e4/data/challenge_data/valid.csv
    checksum: 724170c475f2fbb3a746825640797ebc
  - dest: assets/aci-bench/clinicalnlp_taskB_test1.csv
    url: https://raw.githubusercontent.com/wyim/aci-bench/b909b2bb9cf1d19de08df15cddde7bd0179665e4/data/challenge_data/clinicalnlp_taskB_test1.csv
    checksum: abdfa9ee82378310aa2ec2ff4b57eb4b
  - dest: assets/aci-bench/clinicalnlp_taskC_test2.csv
    url: https://raw.githubusercontent.com/wyim/aci-bench/b909b2bb9cf1d19de08df15cddde7bd0179665e4/data/challenge_data/clinicalnlp_taskC_test2.csv
    checksum: e48e105aecbb085282d7f24fb3eec0c1
  - dest: assets/mts-dialog/MTS-Dialog-TrainingSet.csv
    url: https://raw.githubusercontent.com/abachaa/MTS-Dialog/3ff0801933608d6f570468c13125125fb5cabdea/Main-Dataset/MTS-Dialog-TrainingSet.csv
    checksum: 508eb10d1a14d51f87e271c614d199c3
  - dest: assets/mts-dialog/MTS-Dialog-ValidationSet.csv
    url: https://raw.githubusercontent.com/abachaa/MTS-Dialog/3ff0801933608d6f570468c13125125fb5cabdea/Main-Dataset/MTS-Dialog-ValidationSet.csv
    checksum: d687d98ff74bf426cb1d945a4300ee79
  - dest: assets/mts-dialog/MTS-Dialog-TestSet-1-MEDIQA-Chat-2023.csv
    url: https://raw.githubusercontent.com/abachaa/MTS-Dialog/3ff0801933608d6f570468c13125125fb5cabdea/Main-Dataset/MTS-Dialog-TestSet-1-MEDIQA-Chat-2023.csv
    checksum: 4f424412a5a06344a372d434f04104c5
  - dest: assets/banking77/train.csv
    url: https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/train.csv
    checksum: cec64185f4197906aabce0781ef9a19b
  - dest: assets/simord/orders_data.json
    url: https://raw.githubusercontent.com/jpcorb20/mediqa-oe/2cd3ca5476f0a3d5ed6f3587c2a88a6da8785bdc/data/orders_data.json
    checksum: 91cb15d4cc67c8dbf943d033d93ee7bd
  - dest: assets/simord/test_orders_data.json
    url: https://raw.githubusercontent.com/jpcorb20/mediqa-oe/2cd3ca5476f0a3d5ed6f3587c2a88a6da8785bdc/data/test_orders_data.json
    checksum: 7efb4ed9fb7669b718ba2804b93c27b2
  - dest: assets/counsel-chat/20200325_counsel_chat.csv
    url: https://raw.githubusercontent.com/nbertagnolli/counsel-chat/e202e19c5002482f4f6631af754c276dd9adf7f2/data/20200325_counsel_chat.csv
    checksum: 5fb5a24eea646ab0680367f60de2775b
  - dest: assets/primock57/transcripts
    git:
      repo: https://github.com/babylonhealth/primock57
      branch: main
      path: transcripts
  - dest: assets/primock57/notes
    git:
      repo: https://github.com/babylonhealth/primock57
      branch: main
      path: notes
  # Only for the command numberbatch. No checksum is pinned for it.
  - dest: assets/numberbatch-en-19.08.txt.gz
    url: https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-en-19.08.txt.gz
    extra: true

workflows:
  all: [dialogue, convert, vectors, train, assemble, evaluate, package]
  release: [refit, bundle]

# No command lists deps or outputs: each rests on the package's code, so each always runs.
commands:
  - name: dialogue
    help: Verify the downloads, and fit the small models that sm and md share, into the package.
    script:
      - python -m corpus.prepare.check_assets ${vars.assets}
      - python -m corpus.prepare.punctuation ${vars.assets}
      - python -m corpus.prepare.replies ${vars.assets}
      - python -m corpus.prepare.trigrams ${vars.assets}
      - python -m corpus.prepare.counselling_model ${vars.assets} metrics/counselling.json

  - name: convert
    help: Join the corpora with their labels.
    script:
      - python -m corpus.prepare.convert ${vars.assets} data
      - python -m corpus.prepare.roles convert ${vars.assets} data
      - python -m corpus.prepare.phq9_cases ${vars.assets} data/phq9.jsonl
      - python -m corpus.prepare.summary_notes ${vars.assets} data/summary.jsonl

  - name: vectors
    help: Take the static word vectors that ship with talkturn.
    script:
      - python -m corpus.prepare.vector_folder training/vectors

  - name: distil
    help: Distil new static vectors from MiniLM, in place of those. Users' weights would not fit them.
    script:
      - python -m corpus.prepare.distil_vectors ${vars.assets} training/vectors

  - name: train
    help: Train every component, with the test split held out.
    script:
      - python -m spacy train configs/roles.cfg -o training/roles --paths.data data --paths.vectors training/vectors
      - python -m spacy assemble configs/medications.cfg training/medications --paths.vectors training/vectors
      - python -m spacy assemble configs/summary.cfg training/summary --paths.notes data/summary.jsonl --paths.vectors training/vectors
      - python -m spacy train configs/turns.cfg -o training/sm/turns ${vars.common}
      - python -m spacy train configs/turns.cfg -o training/md/turns ${vars.common} ${vars.md}
      - python -m spacy train configs/outcome.cfg -o training/sm/outcome ${vars.common}
      - python -m spacy train configs/outcome.cfg -o training/md/outcome ${vars.common} ${vars.md}
      - python -m spacy assemble configs/phq9.cfg training/sm/phq9 --paths.cases data/phq9.jsonl ${vars.common}
      - python -m spacy assemble configs/phq9.cfg training/md/phq9 --paths.cases data/phq9.jsonl ${vars.common} ${vars.md}

  - name: assemble
    help: Join the components into training/sm/pipeline and training/md/pipeline.
    script:
      - python -m spacy assemble configs/pipeline.cfg training/sm/pipeline --paths.trained training/sm
      - python -m spacy assemble configs/pipeline.cfg training/md/pipeline --paths.trained training/md

  - name: evaluate
    help: Score topics and codes on the test split.
    script:
      - python -m spacy evaluate training/sm/pipeline data/test.spacy --per-component -o metrics/sm.json
      - python -m spacy evaluate training/md/pipeline data/test.spacy --per-component -o metrics/md.json --code corpus/prepare/cache_encodings.py
      - python -m corpus.evaluate.turns training/sm/pipeline data metrics/turns-sm
      - python -m corpus.evaluate.turns training/md/pipeline data metrics/turns-md

  - name: package
    help: Make the wheels en_talkturn_sm and en_talkturn_md in packages/.
    script:
      - python -m talkturn package training/sm/pipeline --name talkturn_sm --version ${vars.version} --out packages --overwrite
      - python -m talkturn package training/md/pipeline --name talkturn_md --version ${vars.version} --out packages --overwrite

  - name: refit
    help: Refit topics, codes and the forecast on every split, for release. Never score these.
    script:
      - python -m spacy train configs/turns.cfg -o training/refit-sm/turns ${vars.common} --corpora.train.splits '["train","dev","test","extra"]'
      - python -m spacy train configs/turns.cfg -o training/refit-md/turns ${vars.common} ${vars.md} --corpora.train.splits '["train","dev","test","extra"]'
      - python -m spacy train configs/outcome.cfg -o training/refit-sm/outcome ${vars.common} --corpora.train.splits '["train","dev","test"]'
      - python -m spacy train configs/outcome.cfg -o training/refit-md/outcome ${vars.common} ${vars.md} --corpora.train.splits '["train","dev","test"]'
      - python -m spacy assemble configs/pipeline.cfg training/sm/release --paths.trained training/refit-sm --paths.phq9 training/sm/phq9
      - python -m spacy assemble configs/pipeline.cfg training/md/release --paths.trained training/refit-md --paths.phq9 training/md/phq9

  - name: bundle
    help: Replace the pipelines that ship inside the package with the released ones.
    script:
      - python -m corpus.prepare.bundle training ${vars.version}

  - name: evaluate-rest
    help: Print the other figures of docs/accuracy.md.
    script:
      - python -m corpus.prepare.roles evaluate ${vars.assets} training/md/pipeline
      - python -m corpus.evaluate.mi training/sm/pipeline ${vars.assets} data metrics/mi-sm.json
      - python -m corpus.evaluate.mi training/md/pipeline ${vars.assets} data metrics/mi-md.json
      - python -m corpus.evaluate.mi training/md/pipeline ${vars.assets} data metrics/mi-folds.json --folds 3
      - python -m corpus.evaluate.forecast training/sm/pipeline data metrics/forecast-sm.json
      - python -m corpus.evaluate.forecast training/md/pipeline data metrics/forecast-md.json
      - python -m corpus.evaluate.readers ${vars.assets}
      - python -m corpus.evaluate.dialogue ${vars.assets} --hold-out primock57
      - python -m corpus.evaluate.facts training/md/pipeline --assets ${vars.assets}
      - python -m corpus.evaluate.summary training/md/pipeline ${vars.assets}
      - python -m corpus.evaluate.phq9 training/sm/pipeline ${vars.assets}
      - python -m corpus.evaluate.phq9 training/md/pipeline ${vars.assets}
      - python -m corpus.evaluate.medications training/md/pipeline --assets ${vars.assets}
      - python -m corpus.evaluate.intents ${vars.assets} training/md/pipeline --out metrics/intents-md.json
      - python -m corpus.evaluate.codebooks ${vars.assets} training/md/pipeline

  - name: compare-summaries
    help: Set the summarizer beside the systems of Gaur et al., on their measures.
    script:
      - python -m corpus.papers.summary_comparison training/md/pipeline ${vars.assets}

  - name: outcome-paper
    help: The outcome paper's table and plot, on AnnoMI. It needs the papers extra.
    script:
      - python -m corpus.papers.outcome_paper data metrics
      - python -m corpus.papers.outcome_paper data metrics/previous-outcome --previous-outcome

  - name: numberbatch
    help: Fetch ConceptNet Numberbatch, and train the PHQ-9 component on its vectors.
    script:
      - python -m spacy project assets --extra
      - python -m corpus.prepare.numberbatch assets/numberbatch-en-19.08.txt.gz training/numberbatch
      - python -m corpus.prepare.phq9_cases ${vars.assets} data/phq9.jsonl
      - python -m spacy assemble configs/phq9.cfg training/phq9-numberbatch --paths.cases data/phq9.jsonl --paths.vectors training/numberbatch

  - name: compare-topics
    help: The models of Park et al., by grouped cross-validation. It needs the papers extra.
    script:
      - python -m corpus.papers.compare_topics data training/vectors metrics/park.md --folds 2

  - name: compare-codes
    help: The models of Hasan et al., by grouped cross-validation. It needs the papers extra.
    script:
      - python -m corpus.papers.compare_codes data training/vectors metrics/hasan.md --folds 3

  - name: trf
    help: Fine-tune, score and package the transformer pipeline. It needs the transformers extra.
    script:
      - python -m spacy train configs/trf.cfg -o training/trf/turns --paths.data data --paths.vectors training/vectors
      - python -m spacy assemble configs/trf-pipeline.cfg training/trf/pipeline
      - python -m corpus.evaluate.turns training/trf/turns/model-last data metrics/trf
      - python -m talkturn package training/trf/pipeline --name talkturn_trf --version ${vars.version} --out packages --overwrite
