fauxlet_room(platform platform USES fauxlet::kube PRIVATE fauxlet::tls)

fauxlet_room(common common USES fauxlet::cel)

fauxlet_room(apiserver apiserver USES fauxlet::admission fauxlet::common fauxlet::platform fauxlet::tls EXCEPT "/apiserver/http/")

fauxlet_room(api_front apiserver/http USES fauxlet::apiserver fauxlet::http)

fauxlet_room(scheduler scheduler USES fauxlet::common fauxlet::platform)

# One controller reads the schemas of the kinds, which a real one gets as OpenAPI documents.
fauxlet_room(controllers controllers USES fauxlet::apiserver fauxlet::common fauxlet::platform)

fauxlet_room(host host USES fauxlet::io fauxlet::platform fauxlet::plugin fauxlet::wire_rpc)

fauxlet_room(runtime runtime USES fauxlet::cdi fauxlet::host fauxlet::http)

fauxlet_room(kubelet kubelet USES fauxlet::admission fauxlet::runtime)

fauxlet_room(certmanager certmanager USES fauxlet::kube fauxlet::tls)
fauxlet_embed(certmanager fauxlet::fakes::certmanager::manifests certmanager/manifests.yaml)

fauxlet_room(scripted scripted USES fauxlet::platform fauxlet::plugin)
fauxlet_embed(scripted fauxlet::fakes::scripted::topolvm_rights scripted/topolvm.yaml)
