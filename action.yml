name: Set up fauxlet
description: Installs a release of fauxlet, and lets it run outside programs on this runner.
inputs:
  version:
    description: The tag of a release. By default it is the one that this action is used at, or else the latest.
    default: ""
  token:
    description: A token that may read the release.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - name: Install fauxlet
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
        VERSION: ${{ inputs.version }}
      run: |
        [[ -n $VERSION || $REF != v[0-9]* ]] || VERSION=$REF
        folder=$RUNNER_TEMP/fauxlet
        mkdir -p "$folder"
        gh release download ${VERSION:+"$VERSION"} --repo "$REPOSITORY" --pattern "*-linux-$(uname -m).tar.gz" --output - |
          tar -xz -C "$folder" --strip-components 1
        echo "$folder/bin" >>"$GITHUB_PATH"
    - name: Enable sandboxes
      shell: bash
      run: |
        command -v bwrap >/dev/null || { sudo apt-get update -qq && sudo apt-get install -qq bubblewrap; }
        # Ubuntu keeps user namespaces from programs that have no AppArmor profile.
        sudo sysctl --ignore kernel.apparmor_restrict_unprivileged_userns=0
