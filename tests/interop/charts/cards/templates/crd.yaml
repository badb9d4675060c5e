{{- if and .Values.crds .Values.cards.enabled (.Capabilities.APIVersions.Has "resource.k8s.io/v1/DeviceClass") }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: cards.example.com}
spec:
  group: example.com
  names: {kind: Card, plural: cards}
  scope: Namespaced
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
{{- end }}
