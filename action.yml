name: paddle-triage
description: Recognise PaddlePaddle errors in issues, and answer with checks that help
branding:
  icon: message-circle
  color: blue

inputs:
  token:
    description: A token that may write to issues.
    default: ${{ github.token }}
  login:
    description: The login that the token comments under, such as my-app[bot]. Needed only for an App's token.
    default: ""
  mode:
    description: reply, labels, command or dry-run. The repository's config file overrides all but dry-run.
    default: reply
  since:
    description: A date such as 2026-12-25. An unanswered issue opened after it is also answered when it is edited.
    default: ""
  responses:
    description: A checked-out folder of your own rules.
    default: ""
  ocr:
    description: Set to true to read errors from screenshots. It makes each run longer.
    default: "false"
  index:
    description: A cached folder for the index of earlier threads. Scheduled and manual runs build it, and others read it.
    default: ""
  model-url:
    description: The base URL of an OpenAI-compatible service, whose model then reviews what is posted. Both jobs need it.
    default: ""
  model:
    description: The model's name at that service.
    default: ""
  model-key:
    description: The service's key. Take it from a secret.
    default: ""
  model-body:
    description: More fields for each request, as a JSON object.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
        update-environment: false
    # The environment is left as it was for the caller's later steps, so ours say where libpython is.
    - name: Install paddle-triage
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        EXTRA: ${{ inputs.ocr == 'true' && '[ocr]' || '' }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$RUNNER_TEMP/paddle-triage"
        "$RUNNER_TEMP/paddle-triage/bin/pip" install --quiet --disable-pip-version-check \
          --constraint "$GITHUB_ACTION_PATH/requirements.txt" "$GITHUB_ACTION_PATH$EXTRA"
    # The event is read from its file, so no text of an issue meets a shell.
    - name: Run paddle-triage
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        GITHUB_TOKEN: ${{ inputs.token }}
        TRIAGE_LOGIN: ${{ inputs.login }}
        TRIAGE_MODE: ${{ inputs.mode }}
        TRIAGE_SINCE: ${{ inputs.since }}
        TRIAGE_RESPONSES: ${{ inputs.responses }}
        TRIAGE_INDEX: ${{ inputs.index }}
        TRIAGE_MODEL_URL: ${{ inputs.model-url }}
        TRIAGE_MODEL: ${{ inputs.model }}
        TRIAGE_MODEL_KEY: ${{ inputs.model-key }}
        TRIAGE_MODEL_BODY: ${{ inputs.model-body }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$RUNNER_TEMP/paddle-triage/bin/paddle-triage" action
