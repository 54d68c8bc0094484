# For GitHub Actions, as .github/workflows/traces.yml. Set the repository variable RETICK_GIT to
# where retick can be cloned from. Any other service needs the same three steps.
name: traces
on: [push, pull_request]

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4

      - name: Install retick
        env:
          RETICK_GIT: ${{ vars.RETICK_GIT }}
        run: |
          git clone --depth 1 "$RETICK_GIT" "$RUNNER_TEMP/retick"
          "$RUNNER_TEMP/retick/tools/build" build -Dtests=disabled -Dimport=disabled
          sudo meson install -C "$RUNNER_TEMP/retick/build"

      - name: Build the game
        run: make pong.so

      # An empty or missing folder fails too.
      - name: Verify the traces
        run: retick verify traces --game ./pong.so --junit verify.xml
