apiVersion: v2
name: cards
version: 0.1.0
kubeVersion: ">= 1.35.0-0, < 1.36.0-0"
