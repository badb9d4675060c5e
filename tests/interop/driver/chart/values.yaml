image: example.com/widget-driver:0.1.0
# On each node.
widgets: 4
