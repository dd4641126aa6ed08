apiVersion: v2
name: status-guard
description: An admission webhook that keeps the status of custom resources trustworthy
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"
keywords: [admission, webhook, status, conditions, operators]
