apiVersion: fauxlet/v1
kind: Scenario
description: Later steps may name a kind that a chart defines only with the step's values and args, on this release.
cluster: {kubernetes: "1.35"}
steps:
  - helm: {chart: cards, values: {cards: {enabled: true}}}
    args: [--set, crds=true, --history-max, "3", --reset-values]
  - apply: {apiVersion: example.com/v1, kind: Card, metadata: {name: one}}
  - expect: {object: {kind: Card, metadata: {name: one}}}
