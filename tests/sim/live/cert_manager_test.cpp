#include <gmock/gmock.h>

#include "sim/world/systems.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

std::string with_cert_manager(const std::string& steps) {
  return failure_of("\nsteps:\n  - install: cert-manager" + steps, systems_with({}));
}

TEST(CertManager, IssuesAChainThatOpensslVerifiesWhateverTheOrderOfTheObjects) {
  EXPECT_EQ(with_cert_manager(R"yaml(
  - apply:
      - apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata: {name: leaf}
        spec: {secretName: leaf, dnsNames: [hook.default.svc], ipAddresses: [192.0.2.1], duration: 48h,
               issuerRef: {kind: ClusterIssuer, name: ca}, secretTemplate: {labels: {app: hook}}}
      - {apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: ca}, spec: {ca: {secretName: root}}}
  - expect: {object: {kind: Certificate, status: {conditions: [{status: "False", message: {$contains: cert-manager/root}}]}}}
  - apply:
      - apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata: {name: root, namespace: cert-manager}
        spec: {secretName: root, commonName: root, isCA: true, issuerRef: {name: self}}
      - {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: self, namespace: cert-manager}, spec: {selfSigned: {}}}
  - expect: {object: {kind: Secret, type: kubernetes.io/tls, metadata: {name: leaf, labels: {app: hook}}}}
  - expect: {object: {kind: ClusterIssuer, status: {conditions: [{type: Ready, status: "True"}]}}}
  - run: |
      set -e
      entry() { "$OLDPWD/tests/support/api.sh" GET "/api/v1/namespaces/$1" | jq -r ".data[\"$2\"]" | base64 -d; }
      cd "$(dirname "$KUBECONFIG")"
      entry cert-manager/secrets/root tls.crt >root
      entry default/secrets/leaf tls.crt >leaf
      entry default/secrets/leaf ca.crt | cmp - root
      openssl verify -CAfile root -purpose sslserver -verify_hostname hook.default.svc -verify_ip 192.0.2.1 leaf
      openssl x509 -in leaf -checkend 170000 && ! openssl x509 -in leaf -checkend 180000)yaml"),
            "");
}

TEST(CertManager, KeepsTheBundleInStepWithTheSecretAndIssuesOnlyWhenItMust) {
  EXPECT_EQ(with_cert_manager(R"(
  - apply:
      - apiVersion: admissionregistration.k8s.io/v1
        kind: MutatingWebhookConfiguration
        metadata: {name: hook, annotations: {cert-manager.io/inject-ca-from: default/hook}}
        webhooks:
          - {name: a.example.com, admissionReviewVersions: [v1], sideEffects: None,
             clientConfig: {service: {namespace: default, name: hook}}}
      - {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: self}, spec: {selfSigned: {}}}
      - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: hook},
         spec: {secretName: tls, dnsNames: [a], issuerRef: {name: self}}}
  - expect: &injected
      object: {kind: Secret, data: {ca.crt: &bundle "${{ mutatingwebhookconfiguration/hook .webhooks[0].clientConfig.caBundle }}"}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: first}, data: {ca: *bundle}}
  - crash: cert-manager
  - wait: settled
  - expect: &same {object: {kind: Secret, data: {ca.crt: "${{ configmap/first .data.ca }}"}}}
  - patch: {kind: Certificate, metadata: {name: hook}, spec: {dnsNames: [b]}}
  - {expect: *same, count: 0}
  - expect: *injected
  - delete: secret/tls
  - expect: *injected)"),
            "");
}

TEST(CertManager, SaysWhatItDoesNotModel) {
  EXPECT_EQ(with_cert_manager(R"(
  - apply: {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: acme}, spec: {acme: {email: a@example.com}}}
  - expect: {object: {kind: Issuer, status: {conditions: [{status: "False", message: {$contains: are modelled}}]}}})"),
            "");
}

}  // namespace
}  // namespace fauxlet::sim
