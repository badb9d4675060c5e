apiVersion: v2
name: widget-driver
description: A DRA driver for imaginary hardware
version: 0.1.0
kubeVersion: ">=1.34.0-0"
