# Steps for a job whose runner has `swarmdeck` installed and can reach your server.
# Make the token with `swarmdeck agents add ci`, and keep it as a secret of the repository.
steps:
  - uses: actions/checkout@v4

  # The card gets the repository, the branch, the commit and a link to this run.
  # Cancelling the job withdraws the request, since `exec` lets the signal reach the command.
  - name: Deploy, once a person approves
    env:
      SWARMDECK_URL: ${{ vars.SWARMDECK_URL }}
      SWARMDECK_TOKEN: ${{ secrets.SWARMDECK_TOKEN }}
    run: exec swarmdeck ask --env staging --title "Ship $GITHUB_REF_NAME" --timeout 30m -- ./deploy.sh
