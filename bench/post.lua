-- For wrk: posts the review in the file that is named after `--`.
function init(args)
  wrk.method = "POST"
  wrk.headers["Content-Type"] = "application/json"
  wrk.body = assert(io.open(args[1])):read("*a")
end
