import type { Effect } from '../../../model/rule.ts';
import type { MatchContext } from './context.ts';
import { byRule, type Ruling } from './decision.ts';
import { hostOf } from './host-pattern.ts';
import { among } from './words.ts';

/** Documentation that Claude Code fetches with no rule: a host, or a host and the first folder of the path. */
const isPreapproved = among(`
  platform.claude.com code.claude.com claude.com/docs modelcontextprotocol.io github.com/anthropics agentskills.io
  docs.python.org en.cppreference.com docs.oracle.com learn.microsoft.com developer.mozilla.org www.php.net
  docs.swift.org kotlinlang.org ruby-doc.org doc.rust-lang.org www.typescriptlang.org react.dev angular.io vuejs.org
  nextjs.org expressjs.com nodejs.org bun.sh jquery.com getbootstrap.com tailwindcss.com d3js.org threejs.org
  redux.js.org webpack.js.org jestjs.io reactrouter.com docs.djangoproject.com flask.palletsprojects.com
  fastapi.tiangolo.com pandas.pydata.org numpy.org www.tensorflow.org pytorch.org scikit-learn.org matplotlib.org
  requests.readthedocs.io jupyter.org laravel.com symfony.com docs.spring.io hibernate.org tomcat.apache.org gradle.org
  maven.apache.org asp.net dotnet.microsoft.com blazor.net reactnative.dev docs.flutter.dev developer.apple.com
  developer.android.com keras.io spark.apache.org www.mongodb.com redis.io www.postgresql.org dev.mysql.com
  www.sqlite.org graphql.org prisma.io docs.aws.amazon.com cloud.google.com kubernetes.io www.docker.com
  www.terraform.io www.ansible.com vercel.com/docs docs.netlify.com devcenter.heroku.com cypress.io selenium.dev
  docs.unity.com docs.unrealengine.com git-scm.com nginx.org httpd.apache.org docs.stripe.com docs.getdbt.com`);

/** `url` must be a URL. */
export function decideFetch(url: string, { rules }: MatchContext): Ruling {
  const host = hostOf(url) ?? '';
  const ruled = (list: Effect): Ruling | undefined =>
    byRule([...rules.tool(list, 'WebFetch'), ...rules.host(list, host)]);
  const decision = ruled('deny') ?? ruled('ask') ?? ruled('allow');
  if (decision) return decision;
  const { hostname, pathname } = new URL(url);
  if (isPreapproved(hostname) || isPreapproved(`${hostname}/${pathname.split('/')[1]}`)) {
    return { kind: 'allowed', reason: 'it is a documentation site that Claude Code approves itself' };
  }
  return { kind: 'unlisted', reason: 'no rule allows this host', grant: `WebFetch(domain:${host})` };
}
