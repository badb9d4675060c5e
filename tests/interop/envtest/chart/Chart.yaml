apiVersion: v2
name: widgets
version: 0.1.0
