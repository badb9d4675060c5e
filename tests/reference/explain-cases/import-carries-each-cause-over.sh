# Right: the scenario that import makes of each dump passes, and has the dump's cause.
carries() { # CODE ARGUMENT...
  fauxlet import pod/app "${@:2}" >imported.out && fauxlet run imported.out >said &&
    fails "$1" explain pod/app --scenario imported.out
}
carries hook-failed -f calls-a-failed-cdi-hook-no-device-matter.yaml --complete &&
  carries cdi_spec_dirs -f clears-a-runtime-that-reads-other-folders.yaml --complete --cdi-dir files/cdi-dir &&
  carries runtime-without-cdi -f ignores-a-runtime-without-cdi.yaml --complete &&
  carries cdi-spec-missing -f ignores-device-plugin-cdi-error.yaml --complete &&
  carries prepare-failed -f ignores-prepare-event-without-claim.yaml &&
  carries prepare-failed -f files/paste-describe-with-its-command.txt &&
  carries nri-plugin-missed -f nri-plugin-down-in-a-dump.yaml &&
  carries no-slices -f overlooks-the-crashing-driver-pod.yaml --complete
