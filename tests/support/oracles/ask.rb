# Reads jobs as JSON, and answers each question with what Ruby's i18n gem gives.
require "i18n"
require "json"
require "yaml"

I18n.enforce_available_locales = false
I18n.config.missing_interpolation_argument_handler = ->(key, _values, _text) { "%{#{key}}" }
Backend = Class.new(I18n::Backend::Simple) { include I18n::Backend::Pluralization }

def rails(job)
  I18n.backend = backend = Backend.new
  backend.load_translations(job["path"])
  locale = backend.available_locales.first
  backend.store_translations(locale, i18n: { plural: { rule: ->(n) { job["categories"][n.to_s].to_sym } } })
  job["questions"].map do |keys, count|
    options = { separator: "\u0001", resolve: false }.merge(count ? { count: count } : {})
    item = keys.size.times.find { |n| backend.send(:lookup, locale, keys[0..n].join("\u0001"), [], options).is_a?(Array) }
    next dig(backend.send(:lookup, locale, keys[0..item].join("\u0001"), [], options), keys[item + 1..]) if item

    catch(:exception) { backend.translate(locale, keys.join("\u0001"), options) }
  rescue I18n::ArgumentError => e
    e
  end
end

def dig(value, keys)
  keys.reduce(value) do |inner, key|
    next inner[key.to_i] if inner.is_a?(Array)

    inner.transform_keys(&:to_s)[key] if inner.is_a?(Hash)
  end
end

def flat(job)
  tree = YAML.safe_load_file(job["path"], aliases: true)
  tree = tree.to_h { |item| [item["id"], item["translation"]] } if tree.is_a?(Array)
  job["questions"].map do |keys, count|
    value = dig(tree, keys)
    count && value.is_a?(Hash) ? value[job["categories"][count.to_s]] || value["other"] : value
  end
end

answers = JSON.parse($stdin.read).map do |job|
  send(job["variant"], job).map { |answer| answer.is_a?(String) ? answer : answer.is_a?(Exception) ? nil : [answer.inspect] }
end
puts JSON.generate(answers)
