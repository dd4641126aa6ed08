-- An Argo CD health check for a kind that status-guard publishes a Ready for.
local status = obj.status or {}
local health = { status = "Progressing", message = "Waiting for a status that describes the present spec" }
local function isCurrent(generation)
  return generation == nil or tonumber(generation) == obj.metadata.generation
end
if not isCurrent(status.observedGeneration) then return health end
for _, condition in ipairs(status.conditions or {}) do
  if isCurrent(condition.observedGeneration) then
    if condition.type == "Stalled" and condition.status == "True" then
      return { status = "Degraded", message = condition.message }
    elseif condition.type == "Ready" then
      health = { status = condition.status == "True" and "Healthy" or "Progressing", message = condition.message }
    end
  end
end
return health
