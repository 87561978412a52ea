import { isWithin } from './site.js';

/**
 * Hosts that only count visits or sell adverts, each with its subdomains. Services that put content on a page
 * (consent banners, chat, experiments, feature flags) are not here.
 */
const HOSTS = new Set(
  `2mdn.net 3lift.com ads-twitter.com ads.linkedin.com adnxs.com adroll.com adsafeprotected.com adservice.google.com
  adsrvr.org amazon-adsystem.com analytics.google.com analytics.tiktok.com analytics.twitter.com api-js.mixpanel.com
  api.segment.io api2.amplitude.com bam.nr-data.net bat.bing.com bluekai.com casalemedia.com cdn.heapanalytics.com
  cdn.segment.com cdn.usefathom.com chartbeat.com chartbeat.net clarity.ms cloudflareinsights.com crazyegg.com
  criteo.com criteo.net ct.pinterest.com demdex.net doubleclick.net doubleverify.com edge.fullstory.com
  google-analytics.com googleadservices.com googlesyndication.com googletagmanager.com googletagservices.com
  hm.baidu.com hotjar.com hs-analytics.net ingest.sentry.io js-agent.newrelic.com krxd.net mc.yandex.com mc.yandex.ru
  moatads.com mouseflow.com openx.net pixel.wp.com pubmatic.com quantserve.com rubiconproject.com sc-static.net
  scorecardresearch.com snap.licdn.com statcounter.com stats.wp.com`.split(/\s+/),
);

/** A tracker's own site may load it. */
export function isTracker(hostname: string, pageHostname: string): boolean {
  for (let host = hostname; host.includes('.'); host = host.slice(host.indexOf('.') + 1))
    if (HOSTS.has(host)) return !isWithin(pageHostname, host);
  return false;
}
