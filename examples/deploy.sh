#!/bin/sh
# A deploy script that asks for its own approval:  ./deploy.sh staging 4.15
set -eu

if [ "${1-}" = --approved ]; then
  echo "Deploying $3 to $2" # The real work goes here.
  exit
fi

environment=${1:?Name an environment}
version=${2:?Name a version}

# The part above runs only if a person approves. Otherwise this exits with 77, 75 or 69.
exec swarmdeck ask --env "$environment" --title "Ship $version" \
  -- "$0" --approved "$environment" "$version"
