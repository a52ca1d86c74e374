from django.urls import path

from agents.setup.api.agents import Agents, AgentTrial, OneAgent
from agents.setup.api.run_settings import ProjectRunSettings
from agents.setup.api.variables import OneVariable, Variables

WORKSPACE = "workspaces/<str:workspace>"
PROJECT = "repos/<str:workspace>/<str:project>"

urlpatterns = [
    path(f"{WORKSPACE}/agents", Agents.as_view(), name="api-agents"),
    path(f"{WORKSPACE}/agents/<int:agent>", OneAgent.as_view(), name="api-agent"),
    path(f"{WORKSPACE}/agents/<int:agent>/test", AgentTrial.as_view(), name="api-agent-test"),
    path(f"{WORKSPACE}/variables", Variables.as_view(), name="api-workspace-variables"),
    path(f"{WORKSPACE}/variables/<str:name>", OneVariable.as_view(), name="api-workspace-variable"),
    path(f"{PROJECT}/variables", Variables.as_view(), name="api-project-variables"),
    path(f"{PROJECT}/variables/<str:name>", OneVariable.as_view(), name="api-project-variable"),
    path(f"{PROJECT}/run-settings", ProjectRunSettings.as_view(), name="api-run-settings"),
]
